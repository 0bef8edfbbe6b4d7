# German. Model-written, and not checked by a native speaker. en.yaml explains each key.
replies:
  yes: [ja, jawohl, jo, jep, genau, richtig, korrekt, stimmt, das stimmt, natürlich, klar, sicher, gerne, so ist es]
  no: [nein, nee, nö, falsch, stimmt nicht, nicht richtig, eher nicht, auf keinen fall, überhaupt nicht]
  none: [keins, keines, keins davon, keines von beiden, weder noch, nichts davon, etwas anderes, was anderes]
  both: [beides, beide, alle beide]
  other: [das andere, der andere, die andere]
  only_alone: [richtig, korrekt, sicher, klar, gerne, falsch, keins, keines, was, oder]
  not: [nicht, nichts zu tun mit]
  denials: [kein, keine, keinen, nie, niemals]
  doubts: [aber, oder, vielleicht, weiß nicht, nicht sicher, keine ahnung, was, wie bitte, noch einmal, nochmal, wiederholen]
  ordinals: [[erste, erstes, ersten, ersteres], [zweite, zweites, zweiten], [dritte, drittes, dritten]]
  last: [letzte, letztes, letzteres]
  numbers: [[eins], [zwei, zwo], [drei], [vier]]
  fillers: [der, die, das, den, dem, ein, eine, einen, einem, einer, mein, meine, meinen, ich, mich, mir, es, ist, geht, um, mit, zu, für, wegen, und, äh, ähm, also, okay, mal, bitte, danke, vielen dank, möchte, will, brauche, nummer, option, echten]
  greetings: [hallo, hi, guten tag, guten morgen, guten abend, grüß gott, servus, moin, hören sie mich, ist da jemand]
  waits: [moment, einen moment, augenblick, einen augenblick, sekunde, eine sekunde, warten sie, warte]
  courtesies: [der, die, das, ein, eine, mein, meine, bitte, danke, wegen, abteilung]
  person: [mitarbeiter, mitarbeiterin, berater, beraterin, mensch, menschen, person, jemand, jemanden, jemandem, kundenservice, kundendienst, vorgesetzten, zentrale, agent, "null"]
  asking: [sprechen, reden, verbinden, verbunden, durchstellen, stellen sie mich, geben sie mir, weiterleiten]
  machines: [maschine, roboter, computer, automat, automaten, ansage]
  negations: [nicht, nichts, kein, keine, keinen, keinem, keiner, keines, keinesfalls, nie, niemals, weder, nix, statt, anstatt]
  dismissals: [ohne, lassen sie, vergessen sie, verzichte, sparen, anstelle, überflüssig]
  refusals: [geht nicht um, nicht wegen]
  wanting: []
  requests: [möchte, will, brauche, hätte gern, kann ich, können sie, wie, wann, wo, warum]
  small_words: [ich, wir, es, geht, ist, aber, sondern, nur, weil, denn, also, können, sie, kann, wie, warum,
                danke, statt, anstatt, mein, meine, sind, hat, habe, wurde, möchte, will, brauche, dass, ob,
                wenn, und, dann]
  additions: [außerdem, und auch, zusätzlich, noch etwas, zwei dinge, zwei sachen, ebenfalls, und noch]
prompts:
  opening: Guten Tag. Worum geht es?
  accept: Danke. Ich verbinde Sie zum Thema {name}.
  confirm: Geht es um {name}? Sagen Sie ja, oder beschreiben Sie Ihr Anliegen mit anderen Worten.
  option: Für {name} sagen oder drücken Sie {number}.
  choose: "{options} Andernfalls beschreiben Sie Ihr Anliegen bitte mit anderen Worten."
  which: "Womit möchten Sie beginnen? {options}"
  urgent: "Zuerst: Geht es um {name}? Bitte sagen Sie ja oder nein."
  again: Entschuldigung, das habe ich nicht verstanden. Bitte beschreiben Sie Ihr Anliegen mit anderen Worten.
  instead: In Ordnung. Wobei kann ich Ihnen helfen?
  ready: Ich höre. Sagen Sie mir, worum es geht, sobald Sie so weit sind.
  no_input: Entschuldigung, ich habe nichts gehört. Worum geht es?
  handoff: Ich verbinde Sie mit jemandem, der Ihnen helfen kann.
  rule: Danke. Ich verbinde Sie.
