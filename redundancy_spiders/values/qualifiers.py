"""Words that tell what a quantity beside them is: an instalment, an old price, a distance."""

from redundancy_spiders.values.phrases import Phrases


def _phrases(words: str) -> Phrases:
    return Phrases(words.split(","))


RECURRING = _phrases(
    "mo,mth,month,monthly,pm,pcm,pw,week,weekly,biweekly,emi,finance,financing,lease,leasing,"
    "instalment,installment,installments,payment,payments,mes,mensual,mensal,cuota,cuotas,parcela,"
    "parcelas,juros,financiado,mois,mensualité,monat,monatlich,mtl,mese,rata,rate,raty,maand,mnd,"
    "mån,månad,md,kk,mies,miesiąc,mc,měsíc,měsíčně,mesec,obrok,hó,lună,taksit,aylık,мес,месяц,"
    "кредит,月々,月供,월,bulan"
)
"""An amount that is paid again and again."""

SIDE_AMOUNT = _phrases(
    "save,saving,savings,off,drop,reduced by,rebate,coupon,cashback,shipping,delivery,postage,fee,"
    "fees,deposit,down,excl,ex vat,net,netto,ahorra,ahorras,ahorro,dto,envío,entrada,economize,"
    "economia,frete,portes,économisez,économie,remise,livraison,apport,ht,sparen,ersparnis,versand,"
    "anzahlung,risparmi,risparmio,spedizione,anticipo,bespaar,verzendkosten,oszczędzasz,dostawa,"
    "ušetříte,bez dph,brez ddv,frakt,kargo,экономия,доставка,送料"
)
"""An amount that is taken off a price or added to it, or the price without its tax."""

FORMER = _phrases(
    "was,old,list,msrp,rrp,srp,retail,regular,original,previous,compare,strike,strikethrough,"
    "crossed,through,before,mrp,antes,anterior,antigo,pvp,avant,ancien,barré,statt,uvp,vorher,"
    "listino,prima,adviesprijs,stara,katalogowa,okładkowa,původní,běžná,ord,eski,старая,定価,定价,"
    "原价,정가"
)
"""A price that no longer holds, if another stands beside it."""

CURRENT = _phrases(
    "now,our,your,sale,special,offer,final,current,primary,min,oferta,ahora,agora,nuestro,nosso,"
    "notre,promo,jetzt,nur,unser,offerta,nu,akcija,akcijska,teraz,nasza,naše"
)
"""The price to pay, where there are several."""

REMOTE = _phrases(
    "away,from,distance,within,radius,range,warranty,distancia,autonomía,autonomia,garantía,"
    "autonomie,garantie,entfernt,entfernung,umkreis,reichweite,distanza,afstand,actieradius,zasięg"
)
"""A length that is how far away something is, or how far it will go."""
