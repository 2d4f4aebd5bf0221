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
