# German. Model-written. docs/languages.md and docs/masking.md explain each key.

spellings:
  zwei: [zwo]
  prozent: ["%"]
  und: ["&"]
  pfund: [pound, pounds]
  cent: [cents]
  geht es: [geht's, gehts]
  gibt es: [gibt's, gibts]
  ist es: [ist's, ists]
  wird es: [wird's, wirds]
  habe: [hab]
  gern: [gerne]
  nichts: [nix]
  nummer: [nr]
  strasse: [str]
  zum beispiel: [z b]
  email: [e mail]
  wlan: [w lan]
  ok: [okay, o k]
apostrophe: ""
hesitations: [äh, ähm, öh, öhm, hm, hmm]
currencies: [euros, dollars, pfund, franken]
cents: [cent, rappen]
joiners: [und]

digits: {zwo: 2}
repeats: {doppel: 2, zweimal: 2, dreimal: 3}
pauses: [
  strich, bindestrich, schrägstrich, komma, punkt, dann, danach, gefolgt von, noch, die, entschuldigung, nein, nee,
  ich meine, quatsch, also, ja, genau, moment, warten sie, mal, glaube, zweimal, dreimal,
]
ranges: [zwischen]

as_in: [wie]
at: [at, ät, klammeraffe]
address_signs: [punkt, minus, bindestrich, unterstrich, zusammengeschrieben]
domains: [punkt de, punkt com, punkt org, punkt net, punkt at, punkt ch, gmx]
months: [januar, jänner, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember]
street_endings: [straße, gasse, weg, allee, platz]

cues:
  password:
    longest: 4
    any_word: true
    nouns: [
      passwort, kennwort, geheimwort, codewort, kundenpasswort, kundenkennwort, telefonpasswort, telefonkennwort,
      sicherheitsantwort, sicherheitsfrage, benutzername,
    ]
    hints: [tippe, einloggen mit, anmelden mit]
    after: [ist mein passwort, ist mein kennwort]
  code:
    longest: 4
    has_shape: true
    nouns: [
      pin, code, geheimzahl, nummer, kundennummer, kontonummer, kartennummer, prüfziffer, postleitzahl, plz, kennzeichen,
    ]
    before: [schreibt man, schreibt sich, ich buchstabiere]
  card:
    longest: 0
    nouns: [endet auf, endet mit]
  email:
    longest: 4
    has_shape: true
    nouns: [mail, email, mailadresse, emailadresse]
  birth:
    longest: 3
    has_shape: true
    nouns: [geburtsdatum, geburtstag]
    after: [geboren, geburtstag]
  date:
    longest: 0
    nouns: [geboren, gültig bis, ablaufdatum]
  name:
    longest: 3
    nouns: [name, vorname, nachname, familienname, mädchenname, geburtsname]
    before: [ich heiße, auf den namen, ist herr, ist frau, bin herr, bin frau, ist der herr, ist die frau, hier spricht]
    after: [am apparat, mein name]
  address:
    longest: 10
    nouns: [adresse, anschrift]
    before: [ich wohne, wir wohnen, wohnhaft, gezogen nach, umgezogen nach]
    after: [gezogen, umgezogen]
links: [ist, lautet, war, sind, heißt, wäre]
qualifiers: [von, für, auf, der, des, meiner, meines]
stand_ins: [das neue, die neue, der neue, das alte, die alte]
changes: [ändern, ändere, setzen, setze]
changed_to: [auf, zu, in]
introductions: [hier ist, ich bin, geborene, mutter, vater, frau, mann, sohn, tochter, bruder, schwester, enkel]
sign_offs: [hier]
hedges: [nicht, noch, immer, einfach, nur, wohl, vielleicht, glaube ich, müsste, könnte]
asks_for: [mit]
plurals: [e, en, n]
inflections: [en, ung, iert, lich, keit]
events: [blutet, atmet, röchelt, krampft, erbricht, liegt, bekommt, kommt, braucht, bewusstlos]
names: [de_DE]
articles: [der, die, das]
particles: [dem, den, in, im, am, an, von, van, nummer]
never_secret: [
  ich, wir, sie, er, es, man, mir, mich, uns, mein, meine, meinen, meinem, meiner, unser, unsere, ihr, ihre, der, die,
  das, dem, den, ein, eine, einen, einem, einer, und, oder, aber, weil, dass, wenn, wie, was, wo, warum, in, im, am, an,
  auf, bei, mit, ohne, für, von, zu, seit, nach, nicht, kein, keine, nie, nichts, noch, schon, mehr, sehr, auch,
  leider, wieder, immer, jetzt, heute, gestern, morgen, bald, hier, da, ist, sind, bin, war, habe, hab, hat, haben,
  wird, wurde, kann, können, möchte, muss, brauche, bitte, danke, hallo, geht, funktioniert, falsch, ungültig, richtig,
  gesperrt, abgelaufen, vergessen, verloren, gestohlen, weg, anders, geändert, ändern, dringend, notfall, mal, tage,
  tagen, monaten, jahre, euro, euros,
]
topics: [
  will, hilfe, feuer, brennt, rauch, riecht, gas, gasgeruch, wasser, strom, krankenwagen, notarzt, polizei, schmerzen,
  unfall, betrug, karte, konto, rechnung, zahlung, geld, bestellung, termin, internet, problem, schicken, neue, neues,
  passwort, adresse, name, ausland,
]
