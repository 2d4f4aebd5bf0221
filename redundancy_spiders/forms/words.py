"""The words by which forms show their purpose, in the major languages."""

from redundancy_spiders.values.words import Words

SEARCH = Words(
    "search* quicksearch* sitesearch* find finder look_up filter* results show_matches "
    "busca* busque* pesquis* procur* encontr* filtr* resultado* recherch* cherch* trouver "
    "résultats *suche *suchen suchform* finden treffer ergebnis* cerca ricerca trova risultati "
    "zoek* szukaj wyszuk* znajdź поиск* найти искать пошук знайти търси ara arama bul "
    "sök* søk søg* hae haku etsi hled* vyhled* hľad* keres* caută căutare traži pretra* "
    "αναζήτηση cari tìm *検索* *搜索* *搜尋* *查询* *검색* *ค้นหา* بحث جستجو חיפוש חפש"
)
KEYWORDS = Words(
    "q s k kw qs qt query* keyword* key_word* term terms text free_text full_text search* "
    "busca* busque* pesquisa* palavra* palabra* termo recherche* mot_cle* mots_cles *suche "
    "suchbegriff* stichwort* ricerca zoek* szukaj fraza поиск* запрос arama sök* søk søg* haku "
    "hled* keres* *検索* *キーワード* *搜索* *关键* *검색*"
)
OTHER_PURPOSE = Words(
    "log_in* log_on log_out sign_in sign_up sign_out register registration password* "
    "order check_out cart basket add_to* pay payment* bid book_now booking reserve reservation "
    "contact* enquir* inquir* quote call_back feedback comment comments reply vote donate "
    "subscri* unsubscribe newsletter* alert alerts notify save delete remove upload "
    "entrar cadastr* carrinho pedido encomend* contato* contacto* fale_conosco assinar salvar "
    "iniciar_sesión registrarse carrito cesta reservar suscri* guardar alerta connexion "
    "inscription commande commander panier réserver abonn* enregistrer alerte anmeld* einloggen "
    "registrieren bestell* warenkorb kasse *kontakt* anfrage* speichern suchauftrag suchagent "
    "accedi registrati carrello ordine contatt* iscri* prenota salva inloggen aanmelden "
    "winkelwagen opslaan zaloguj logowanie koszyk* zamów* zapisz войти вход регистрация "
    "корзин* заказ* подпис* сохранить связаться giriş sepet* sipariş iletişim abone kaydet "
    "logga_in varukorg beställ* prenumer* košík* objedn* přihl* "
    "*ログイン* *カート* *注文* *問い合わせ* *登録* *登录* *注册* *购物车* *订阅* *로그인* "
    "*장바구니* *주문* *문의*"
)
TRADE = Words(
    "buy purchase sell apply_now request comprar compre vender solicitar acheter vendre kaufen "
    "verkaufen acquista compra kopen kup купить satın köp koupit *購入* *购买* *구매*"
)
"""On a button these order something, yet a search may well live at `/buy/`."""
RESET = Words(
    "reset clear cancel new_search limpar limpiar borrar effacer réinitialiser zurücksetzen "
    "löschen azzera wissen wyczyść сбросить очистить temizle rensa *リセット* *クリア* *重置*"
)
PERSONAL = Words(
    "e_mail* mail phone telephone tel user user_name login password* passwd pwd first_name "
    "last_name full_name your_name given_name family_name surname message card_number cc_number "
    "cvv iban quantity qty correo correio telefon* celular senha contraseña mensagem mensaje "
    "quantidade cantidad courriel prénom quantité vorname nachname nachricht menge messaggio "
    "quantità telefoon* bericht hasło wiadomość ilość телефон* почта пароль сообщение "
    "*メール* *電話* *邮箱* *电话* *密码* *이메일* *전화*"
)
