"""The words by which pagers show their purpose, in the major languages."""

from redundancy_spiders.values.words import Words

NEXT = Words(
    "next next_page next_results older_posts older_entries próxima próximo "
    "próxima_página seguinte página_seguinte siguiente página_siguiente suivant suivante "
    "page_suivante weiter nächste nächste_seite successiva successivo pagina_successiva "
    "avanti volgende volgende_pagina następna następny następna_strona dalej далее дальше вперёд "
    "следующая следующая_страница наступна далі sonraki sonraki_sayfa ileri nästa nästa_sida "
    "neste næste seuraava další ďalšia následující következő următoarea înainte sljedeća επόμενη "
    "berikutnya selanjutnya tiếp 次 次へ 次のページ 下一页 下一頁 다음 다음_페이지 ถัดไป التالي הבא"
)
PAGING = Words(
    "p pg page* paging pagina* pager seite strona sida side sivu strana stranka oldal sayfa "
    "start offset skip desde"
)
MORE = Words(
    "load_more show_more view_more see_more more_results load_next infinite_scroll "
    "carregar_mais mostrar_mais ver_mais cargar_más mostrar_más ver_más charger_plus "
    "afficher_plus voir_plus plus_de_résultats mehr_laden mehr_anzeigen weitere_laden "
    "weitere_anzeigen weitere_ergebnisse carica_altri carica_altro mostra_altri mostra_di_più "
    "meer_laden laad_meer toon_meer pokaż_więcej załaduj_więcej показать_ещё загрузить_ещё "
    "показати_ще daha_fazla visa_fler vis_flere näytä_lisää načíst_další "
    "*もっと見る* *さらに表示* *加载更多* *查看更多* *載入更多* *더보기* عرض_المزيد تحميل_المزيد"
)
CURRENT = Words("current active selected")
DISABLED = Words("*disabled inactive hidden d_none")
SLIDES = Words("*carousel* *slider* *slideshow* swiper* slick* owl glide* splide* *datepicker*")

PAGE = Words(
    "page página pagina seite strona sida side sivu strana sayfa страница стр halaman صفحة الصفحة"
)
PAGE_AFTER = Words("页* 頁* ページ* 페이지*")
OF = Words("of de von sur di van z ze av af din из з із dari trên από من *共* *全*")
SHOWING = Words(
    "showing displaying viewing viewed shown mostrando exibindo zeige angezeigt affichage "
    "affichés visualizzati getoond wyświetlono visar viser показано menampilkan "
    "gösteriliyor عرض"
)
RESULTS = Words(
    "results items records entries matches hits rows listings resultados registros itens "
    "elementos ergebnisse suchergebnisse treffer einträge résultats éléments risultati elementi "
    "resultaten wyników wyniki resultat resultater träffar tulosta výsledků találat sonuç "
    "результат* записей نتيجة نتائج hasil 件* 条* 個結果* 个结果* 건"
)
FOUND = Words(
    "found total encontrad* gefunden* insgesamt trouvé* trovat* gevonden znaleziono hittades "
    "найден* всего ditemukan bulundu toplam"
)
COUNT = Words("count total")
ABOUT = Words(
    "about approximately approx around roughly nearly almost estimated cerca_de aproximadamente "
    "etwa ungefähr ca environ circa ongeveer około около примерно *约* *約*"
)
NO_TOTAL = Words(
    "per por pro par cart basket bag warenkorb panier carrito carrinho selected compare ago "
    "top best new last next first up_to max limit"
)
UNITS = Words(
    "k m km mi miles min minutes hours days weeks months years pages stars reviews ratings votes "
    "comments views followers likes points"
)
NOTHING = Words(
    "no_results no_more no_records no_items no_entries no_matches no_matching no_posts 0_results "
    "nothing_found nothing_here nothing_to_show none_found end_of_the_list end_of_results "
    "nenhum_resultado sem_resultados sin_resultados no_hay no_se_encontraron keine_ergebnisse "
    "keine_treffer keine_einträge keine_weiteren nichts_gefunden aucun_résultat nessun_risultato "
    "geen_resultaten brak_wyników inga_resultat ничего_не_найдено *見つかりません* "
    "*没有找到* *暂无*"
)
FAULT = Words("error erro erreur errore fehler fout błąd ошибка unavailable maintenance")
