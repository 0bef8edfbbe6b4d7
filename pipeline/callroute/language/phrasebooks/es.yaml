# Spanish. Model-written, and not checked by a native speaker. en.yaml explains each key.
replies:
  yes: [sí, claro, claro que sí, correcto, exacto, exactamente, eso es, así es, por supuesto, efectivamente, desde luego, afirmativo, de acuerdo, eso mismo]
  no: ["no", para nada, incorrecto, negativo, en absoluto, no es eso, creo que no, claro que no, qué va]
  none: [ninguno, ninguna, ninguno de los dos, ninguna de las dos, otra cosa, nada de eso]
  both: [ambos, ambas, los dos, las dos, las dos cosas, ambas cosas]
  other: [el otro, la otra]
  only_alone: [correcto, incorrecto, exacto, negativo, ninguno, ninguna, qué, cómo, o]
  not: [no es, no era, no dije, nada que ver con]
  denials: [nunca, no puedo, no tengo, no he, no ha, no me, no funciona]
  doubts: [pero, o, quizá, quizás, tal vez, a lo mejor, no sé, no estoy seguro, no estoy segura, qué, cómo, repita, otra vez]
  ordinals: [[primero, primera, primer], [segundo, segunda], [tercero, tercera]]
  last: [último, última]
  numbers: [[uno], [dos], [tres], [cuatro]]
  fillers: [el, la, los, las, un, una, mi, mis, me, yo, de, del, a, al, con, por, para, sobre, es, y, lo, pues, bueno, vale, eh, por favor, gracias, muchas gracias, quiero, quisiera, necesito, número, opción, señor, señora, real]
  greetings: [hola, buenas, buenos días, buenas tardes, buenas noches, aló, oiga, diga, qué tal, me oye, me escucha, hay alguien]
  waits: [espere, espera, un momento, un momentito, un segundo, un minuto]
  courtesies: [el, la, los, las, un, una, mi, de, por favor, gracias, sobre, departamento]
  person: [agente, operador, operadora, persona, humano, ser humano, alguien, asesor, asesora, representante, empleado, encargado, supervisor, atención al cliente, cero]
  asking: [hablar con, hablar, páseme, pásame, pasarme, póngame con, ponme con, comuníqueme, comunicarme, transfiérame]
  machines: [máquina, robot, contestador, grabación]
  negations: ["no", nunca, jamás, nada, ni, tampoco, ningún, ninguna, en vez de, en lugar de, olvide]
  dismissals: [sin, deje, déjelo, descarte, olvida, olvídese, ahórrese]
  refusals: [nada que ver con, no llamo por, no llamo para, no se trata de]
  wanting: [quiero, necesito, deseo]
  requests: [quiero, quisiera, necesito, me gustaría, puedo, puede, cómo, cuándo, cuánto, dónde]
  small_words: [quiero, quisiera, necesito, me, gustaría, pero, sino, solo, porque, así, que, entonces, es, por,
                llamo, favor, gracias, no, en, vez, de, lugar, yo, ya, y, luego]
  additions: [también, además, otra cosa, dos cosas, aparte, de paso]
prompts:
  opening: Hola. ¿Cuál es el motivo de su llamada?
  accept: Gracias. Le paso con quien atiende {name}.
  confirm: ¿Llama por {name}? Diga sí, o dígame con otras palabras qué necesita.
  option: Para {name}, diga o marque {number}.
  choose: "{options} Si no, dígame con otras palabras qué necesita."
  which: "¿Qué desea tratar primero? {options}"
  urgent: Antes de nada, ¿llama por {name}? Diga sí o no.
  again: Perdone, no le he entendido. Dígame con otras palabras qué necesita.
  instead: De acuerdo. ¿En qué puedo ayudarle?
  ready: Le escucho. Cuando quiera, dígame el motivo de su llamada.
  no_input: Perdone, no he oído nada. ¿Cuál es el motivo de su llamada?
  handoff: Le paso con una persona que podrá ayudarle.
  rule: Gracias. Le paso ahora mismo.
