# Spanish. Model-written. docs/languages.md and docs/masking.md explain each key.

spellings:
  por ciento: ["%", porciento]
  y: ["&"]
  dólares: [dólar, dollar, dollars, usd]
  libras: [libra, pound, pounds]
  pesos: [peso]
  céntimos: [céntimo]
  centavos: [centavo]
  señor: [sr]
  señora: [sra]
  usted: [ud]
  email: [e mail]
  wifi: [wi fi]
  ok: [okay, okey]
hesitations: [eh, em, ehm, mm, mmm]
ordinal_endings: [o]
currencies: [euros, dólares, libras, pesos]
cents: [céntimos, centavos]
joiners: [y, con]

repeats: {doble: 2, triple: 3}
pauses: [
  guion, barra, coma, punto, luego, después, seguido de, otro, perdón, perdone, disculpe, no, digo, mejor dicho,
  o sea, este, pues, bueno, vale, sí, a ver, espere, espera, un momento, creo que es,
]
ranges: [entre]

letters: [ce, efe, ge, hache, jota, ka, ele, eme, ene, eñe, pe, cu, erre, uve, equis, zeta]
letter_sounds: [a, e, o, u, y, be, de, te, ese]
as_in: [de, como]
acronyms: [d n i]
at: [arroba]
address_signs: [punto, guion, guion bajo, todo junto]
domains: [punto com, punto es, punto org, punto net, punto mx, punto ar, punto co]
months: [enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre]
dwellings: [piso, puerta, portal, escalera, izquierda, derecha, departamento]

cues:
  password:
    longest: 4
    any_word: true
    nouns: [
      contraseña, clave, palabra secreta, palabra de seguridad, pregunta de seguridad, respuesta de seguridad,
      respuesta secreta, usuario,
    ]
    hints: [tecleo, tecleado, tecleando, metiendo, introduzco, introducido, entro con, entrado con, entrar con]
    after: [es mi contraseña, es mi clave, esa es la contraseña, es la contraseña, es la clave]
  code:
    longest: 4
    has_shape: true
    nouns: [pin, nip, código, código postal, número, referencia, matrícula, localizador, cvv, dni, nie]
    before: [se escribe, deletreo, se deletrea]
  card:
    longest: 0
    nouns: [termina, terminada, acaba]
  email:
    longest: 4
    has_shape: true
    nouns: [correo, correo electrónico, email]
  birth:
    longest: 3
    has_shape: true
    nouns: [fecha de nacimiento, cumpleaños]
  date:
    longest: 0
    nouns: [nací, nació, nacido, nacida, caduca, caducidad, vence, vencimiento, válida hasta]
  name:
    longest: 4
    nouns: [nombre, nombre completo, apellido, apellidos]
    before: [me llamo, se llama, a nombre de, y de nombre, de apellido, le habla, doña,
       soy el señor, soy la señora]
  address:
    longest: 10
    nouns: [dirección, domicilio]
    before: [vivo en, vivimos en, vive en, resido en, mudado a, mudé a]
    openings: [calle, avenida, plaza, paseo, camino de, carretera de, colonia, ronda de, travesía]
links: [es, son, era, será, sería]
qualifiers: [de, del, en, para, que]
stand_ins: [la nueva, el nuevo, la anterior, el anterior]
changes: [cambiar, cambié, cambiado, cambie, poner, puse, actualizar]
changed_to: [a, por]
introductions: [soy, don, habla, madre, padre, mujer, marido, esposa, esposo, hijo, hija, hermano, hermana, nieto, nieta]
hedges: [no, creo que, quizás, solo, todavía, debe ser, puede ser, sigue siendo]
asks_for: [con]
plurals: [s, es]
inflections: [ado, ada, ido, ida, ando, iendo, ción, mente]
events: [sangra, respira, vomita, convulsiona, cayó, murió, falleció, tomó, sufre, siente, pagó, compró, llamó]
names: [es_ES, es_MX]
articles: [el, la, los, las]
particles: [este, de, del, en, número]
never_secret: [
  yo, me, mi, mis, nos, nuestro, nuestra, tu, su, sus, se, le, les, lo, la, el, los, las, un, una, este, esta, esto,
  ese, esa, eso, y, e, o, pero, porque, que, si, cuando, como, donde, cual, a, al, de, del, en, con, sin, por, para,
  desde, no, ni, nunca, ya, todavía, aún, muy, demasiado, también, ahora, hoy, ayer, mañana, pronto, es, son, era, está,
  están, estoy, estamos, hay, he, ha, han, hemos, tengo, tiene, tenemos, quiero, quería, quisiera, necesito, puedo,
  puede, pueden, llamo, gracias, hola, favor, otra, otro, misma, mismo, nada, algo, alguien, incorrecta, incorrecto,
  errónea, erróneo, inválida, inválido, válida, válido, correcta, correcto, equivocada, equivocado, bloqueada,
  bloqueado, caducada, caducado, diferente, distinta, distinto, mal, funciona, urgente, emergencia, veces, días, meses,
  años, euros, dólares, pesos,
]
topics: [
  ayuda, socorro, fuego, incendio, humo, huele, olor, gas, fuga, agua, luz, ambulancia, policía, dolor, accidente,
  fraude, tarjeta, cuenta, factura, recibo, pago, dinero, saldo, pedido, cita, internet, problema, perdí, robaron,
  olvidé, manden, envíen, nueva, nuevo, contraseña, dirección, correo, nombre, fecha, extranjero,
]
