# French. Model-written. docs/languages.md and docs/masking.md explain each key.

spellings:
  pour cent: ["%", pourcent]
  et: ["&"]
  livres: [pound, pounds]
  centimes: [centime]
  madame: [mme]
  s'il vous plaît: [svp]
  rendez vous: [rdv]
  clé: [clef]
  paiement: [payement]
  email: [e mail]
  wifi: [wi fi]
  ok: [okay]
hesitations: [euh, heu, hum, hmm]
ordinal_endings: [er, e, ème]
currencies: [euros, dollars, livres]
cents: [centimes]
joiners: [et]

digits: {septante: 70, huitante: 80, nonante: 90}
repeats: {double: 2, triple: 3}
pauses: [
  tiret, barre, virgule, point, puis, ensuite, après, suivi de, encore, pardon, non, enfin, plutôt, je veux dire,
  alors, donc, ben, bon, oui, voilà, attendez, un instant, je crois, c'est, fois,
]
ranges: [entre]

as_in: [comme]
at: [arobase, arrobase]
address_signs: [point, tiret, tiret bas, tout attaché]
domains: [point fr, point com, point org, point net, point be, point ch, point ca]
months: [janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre]

cues:
  password:
    longest: 4
    any_word: true
    nouns: [mot de passe, mot secret, réponse secrète, question secrète, question de sécurité, identifiant]
    hints: [tape, tapé, saisis, saisi, connecte avec, connecter avec]
    after: [est mon mot de passe, c'est mon mot de passe]
  code:
    longest: 4
    has_shape: true
    nouns: [pin, code, code secret, code postal, code confidentiel, numéro, référence, cryptogramme, immatriculation]
    before: [s'écrit, j'épelle, s'épelle]
  card:
    longest: 0
    nouns: [finit par, termine par]
  email:
    longest: 4
    has_shape: true
    nouns: [mail, email, courriel]
  birth:
    longest: 3
    has_shape: true
    nouns: [date de naissance, anniversaire]
  date:
    longest: 0
    nouns: [né le, née le, né en, née en, expire, d'expiration, valable jusqu'à, valable jusqu'en]
  name:
    longest: 3
    nouns: [nom, prénom]
    before: [m'appelle, s'appelle, au nom de, ici monsieur, ici madame, suis monsieur, suis madame]
    after: [à l'appareil]
  address:
    longest: 10
    nouns: [adresse, l'adresse, domicile]
    before: [j'habite, habitons, je vis à, je vis au, déménagé au, déménagé à]
    openings: [rue, impasse, allée, chemin, lieu dit, avenue de, avenue des, avenue du]
links: [est, c'est, sont, était, c'était, sera]
qualifiers: [de, du, sur, pour]
stand_ins: [le nouveau, la nouvelle, l'ancien, l'ancienne]
changes: [changer, changé, modifier, modifié, remplacer, remplacé]
changed_to: [en, par, pour]
introductions: [je suis, ici, c'est, née, mère, père, femme, mari, fils, fille, frère, sœur]
hedges: [n'est pas, je crois, toujours, juste, peut être, doit être]
asks_for: [parler à, avec]
plurals: [s, x]
inflections: [iser, isé, isée, ique]
events: [saigne, respire, vomit, convulse, tombe, souffre, s'étouffe, s'est, fait, vient, va]
names: [fr_FR]
articles: [le, la, les]
particles: [de, du, des, à, au, en, numéro]
never_secret: [
  je, j, nous, vous, il, elle, ils, on, me, m, mon, ma, mes, notre, votre, son, sa, se, s, ce, c, ça, cette, le, la,
  les, un, une, et, ou, mais, donc, car, parce, que, qu, qui, quand, comment, pourquoi, si, à, au, de, du, des, en,
  dans, sur, avec, sans, par, pour, depuis, chez, ne, n, pas, plus, jamais, toujours, encore, déjà, très, trop, aussi,
  maintenant, aujourd'hui, hier, demain, bientôt, est, sont, suis, ai, a, ont, y, veux, voudrais, peux, pouvez, merci,
  bonjour, j'ai, c'est, n'est, s'il, incorrect, incorrecte, faux, fausse, erroné, erronée, invalide, bloqué, bloquée,
  expiré, refusé, oublié, perdu, volé, différent, différente, même, mal, bon, urgent, urgence, fois, jours, mois, ans,
  euros,
]
topics: [
  aide, aidez, secours, feu, incendie, fumée, odeur, gaz, fuite, eau, l'eau, courant, ambulance, police, douleur,
  accident, fraude, carte, compte, facture, paiement, argent, solde, commande, rendez, internet, problème, envoyez,
  nouveau, nouvelle, adresse, nom, date, l'étranger,
]
