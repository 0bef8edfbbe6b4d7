# English. Model-written. docs/languages.md and docs/masking.md explain each key.

spellings:
  do not: [don't, don t, dont, dinnae, dinna, divnt, divvent]
  does not: [doesn't, doesn t, doesnt, doesnae, disnae]
  did not: [didn't, didn t, didnt, didnae]
  is not: [isn't, isn t, isnt, isnae]
  are not: [aren't, aren t, arent, arenae]
  was not: [wasn't, wasn t, wasnt, wasnae, wisnae]
  were not: [weren't, weren t, werent, werenae]
  has not: [hasn't, hasn t, hasnt, hasnae]
  have not: [haven't, haven t, havent, havenae, hivnae]
  had not: [hadn't, hadn t, hadnt]
  can not: [can't, can t, ca n't, cant, cannot, cannae, canna]
  could not: [couldn't, couldn t, couldnt, couldnae]
  will not: [won't, won t, wo n't, wont, willnae, winnae]
  would not: [wouldn't, wouldn t, wouldnt, wouldnae]
  shall not: [shan't, shant]
  should not: [shouldn't, shouldn t, shouldnt, shouldnae]
  must not: [mustn't, mustnt]
  might not: [mightn't, mightnt]
  ought not: [oughtn't, oughtnt]
  dare not: [daren't, darent]
  am not: [amn't, amnt, amnae]
  not: [n't, ain't, aint]  # "ain't" stands for several verbs
  nothing: [nowt, nothin, nuthin]
  need not: [needn't, neednt]
  i am: [i'm, im]
  i have: [i've, ive]
  i will: [i'll]
  i would: [i'd]
  i would like: [id like]
  you are: [you're, youre]
  you have: [you've, youve]
  you will: [you'll, youll]
  you would: [you'd, youd]
  we are: [we're]
  we have: [we've, weve]
  we will: [we'll]
  we would: [we'd]
  they are: [they're, theyre]
  they have: [they've, theyve]
  they will: [they'll, theyll]
  they would: [they'd, theyd]
  he is: [he's, hes]
  he will: [he'll]
  he would: [he'd]
  she is: [she's, shes]
  she will: [she'll]
  she would: [she'd]
  it is: [it's, its]
  it will: [it'll, itll]
  it would: [it'd, itd]
  that is: [that's, thats]
  that will: [that'll, thatll]
  that would: [that'd]
  there is: [there's, theres]
  there will: [there'll]
  here is: [here's, heres]
  what is: [what's, whats]
  what are: [what're]
  what will: [what'll]
  where is: [where's, wheres]
  when is: [when's, whens]
  who is: [who's, whos]
  why is: [why's, whys]
  how is: [how's, hows]
  someone is: [someone's]
  somebody is: [somebody's]
  something is: [something's]
  nothing is: [nothing's]
  everything is: [everything's]
  let us: [let's, lets]
  could have: [could've, couldve]
  should have: [should've, shouldve]
  would have: [would've, wouldve]
  might have: [might've]
  must have: [must've]
  # Before these words, "'s" and "'d" stood for "has" and "had".
  has been: [is been]
  has got: [is got]
  has not been: [is not been]
  had been: [would been]
  want to: [wanna]
  going to: [gonna]
  got to: [gotta]
  kind of: [kinda]
  give me: [gimme]
  let me: [lemme]
  because: [cos, coz, cuz]
  until: [til, till]
  through: [thru]
  please: [pls, plz]
  ok: [okay, o k]
  all right: [alright]
  mr: [mister]
  mrs: [missus]
  doctor: [dr]
  am: [a m]
  pm: [p m]
  id: [i d]
  tv: [t v]
  oclock: [o clock]
  uk: [u k]
  atm: [a t m]
  email: [e mail]
  emails: [e mails]
  online: [on line]
  wifi: [wi fi]
  website: [web site]
  password: [pass word]
  passcode: [pass code]
  username: [user name]
  postcode: [post code]
  voicemail: [voice mail]
  broadband: [broad band]
  zip code: [zipcode]
  cell phone: [cellphone]
  top up: [topup]
  top ups: [topups]
  log in: [login]
  log on: [logon]
  log out: [logout]
  sign in: [signin]
  sign up: [signup]
  set up: [setup]
  pick up: [pickup]
  back up: [backup]
  check out: [checkout]
  call back: [callback]
  any more: [anymore]
  any time: [anytime]
  every day: [everyday]
  check: [cheque]
  checks: [cheques]
  license: [licence]
  center: [centre]
  meter: [metre]
  meters: [metres]
  liter: [litre]
  liters: [litres]
  theater: [theatre]
  fiber: [fibre]
  program: [programme]
  catalog: [catalogue]
  gray: [grey]
  tire: [tyre]
  tires: [tyres]
  mom: [mum]
  moms: [mums]
  practice: [practise]
  inquiry: [enquiry]
  inquire: [enquire]
  installment: [instalment]
  installments: [instalments]
  enroll: [enrol]
  fulfill: [fulfil]
  cancellation: [cancelation]
  jewelry: [jewellery]
  and: ["&"]
  percent: ["%", per cent]
  pounds: [pound, gbp, quid]
  rupees: [rupee, ₹]
  yen: [¥]
  cents: [cent, ¢]
  one pounds: [a pound]
  one dollars: [a dollar]
  one euros: [a euro]
  "#": [a hundred]
endings:
  ize: ise
  ized: ised
  izes: ises
  izing: ising
  ization: isation
  our: or
  ours: ors
  oured: ored
  ourite: orite
  ourites: orites
  elled: eled
  elling: eling
  eller: eler
apostrophe: ""
hesitations: [uh, um, uhm, umm, er, erm, ah, hmm, mm]
ordinal_endings: [st, nd, rd, th]
currencies: [pounds, dollars, euros, rupees]
cents: [cents, pence, p]
joiners: [and]

digits: {
  oh: 0, o: 0, nought: 0, naught: 0, niner: 9, zeros: 0, twos: 2, threes: 3, fours: 4, fives: 5, sixes: 6, sevens: 7,
  eights: 8, nines: 9,
}
repeats: {double: 2, triple: 3, treble: 3, quadruple: 4}
sound_alikes: [won, to, too, for, fore, ate, hero, euro, free, tree, sex, sick, sticks, heaven, mine, fine, wine]
pauses: [
  dash, hyphen, space, slash, stroke, comma, point, dot, then, next, followed by, another, a, digit, mhm, oh, eh,
  sorry, no, wait, i mean, actually, rather, that's wrong, okay, ok, yeah, yes, right, like, you know, so, well,
  let me see, let's see, think, hang on, hold on, just a second, moment, what is it, what was it, it's, something,
]
ranges: [between]

letters: [
  aitch, zed, zee, ef, eff, ell, el, em, ess, ex, jay, kay, dee, vee, tee, gee, bee, pea, pee, cee, alpha, alfa, bravo,
  charlie, delta, echo, foxtrot, golf, hotel, india, juliet, juliett, kilo, lima, mike, november, oscar, papa, quebec,
  romeo, sierra, tango, uniform, victor, whiskey, whisky, xray, yankee, zulu, underscore,
]
letter_sounds: [
  a, i, o, u, be, see, sea, are, you, why, eye, tea, queue, cue, double, capital, small, uppercase, lowercase,
  apostrophe, ray, hash, star, asterisk, exclamation, mark,
]
as_in: [as in, for, like]
acronyms: [o clock, u s d, g b p, a m, p m, i b a n, a s a p, h t m l, h d m i, f a q s, a t m s, u s a, c v v, d o b, a t m, p i n]
at: [at, at sign]
address_signs: [
  dot, period, full stop, underscore, under score, dash, hyphen, all one word, all lower case, all lowercase,
]
domains: [
  dot com, dot org, dot net, dot edu, dot gov, dot co, dot uk, dot io, dot me, dot ie, dot ca, dot au, dot in, dot info,
  dot de, dot fr, dot es, dot nl, dot eu, dot us, dot nz, dot za, dot biz, dot ac,
  period com, com, gmail, g mail, hotmail, hot mail, yahoo, outlook, icloud, i cloud, aol,
]
months: [
  january, february, march, april, may, june, july, august, september, october, november, december, jan, feb, aug, sept,
  oct, nov, dec, christmas day, christmas eve, boxing day, new year's day, new year's eve, halloween, valentine's day,
]
streets: [road, street, lane, avenue, boulevard, crescent, terrace, gardens, rd, ave, mews, wynd, parkway, quay, wharf]
street_sounds: [
  close, court, drive, square, row, way, place, st, parade, grove, circle, highway, trail, rise, hill, walk, green,
  park, view, house, cottage, farm, estate, heights, springs, falls, approach, mount, broadway, ridge, vale, meadow, meadows,
  fields, croft, chase, reach, wood, woods, yard, plaza, alley, bridge, brook, creek, cove, lodge, manor, mansions, villas,
  cottages, gate, loop, bend, crossing, pike, turnpike, circus, quadrant, paddocks, nagar, marg, colony,
]
dwellings: [number, flat, apartment, apt, unit, suite, house, cottage]
before_places: [at, to, in, on, from, for, outside, is, it's, um, uh, er, erm]

cues:
  password:
    longest: 4
    any_word: true
    nouns: [
      password, pass word, passphrase, pass phrase, memorable word, memorable place, secret word, security word,
      code word, secret answer, security answer, security question, username, user name, user id, memorable information,
      first pet, first school, wifi key, network key, safe word, keyword, secret phrase, security phrase,
      codeword, magic word, memorable name, security name,
    ]
    before: [
      tried the password, typed the password, entered the password, used the password, using the password,
      with the password,
    ]
    hints: [
      type, typed, typing, type in, typed in, typing in, entered, entering, key in, keyed in, keying in, putting in,
      log in with, logged in with, logging in with, log on with, sign in with, signed in with, signing in with,
      log in using, logged in using, sign in using, signed in using,
      set it to, set it as, set it up as, reset it to, changed it to, guessed, i answered, temporary one,
    ]
    after: [is my password, that's my password, that is my password, is the password, that's the password,
      that's the security answer, for the password, for my password, as my password, as the password, as a password,
      with a capital]
  code:
    longest: 4
    has_shape: true
    nouns: [
      pin, code, passcode, postcode, zip, zipcode, eircode, number, reference, registration, cvv, cvc, c v v, digits,
      social, id, iban, login, reg, number plate, licence plate, license plate, national insurance, digit, character, answer,
      characters, letters,
    ]
    before: [spelt, spelled, spell it, spell that]
  card:
    longest: 0
    nouns: [ending, ends, finishes, finishing]
    before: [po box, p o box, house number, flat number]
  email:
    longest: 4
    has_shape: true
    nouns: [email, e mail]
  birth:
    longest: 3
    has_shape: true
    nouns: [date of birth, birth date, birthdate, birthday, dob, d o b, memorable date, year of birth, birth year]
  date:
    longest: 0
    nouns: [
      born, expiry, expiry date, expiration, expiration date, expires, exp, valid until, valid till, valid through,
      valid thru, valid to, expiring, good through, good thru, good until, runs out,
    ]
  name:
    longest: 3
    nouns: [name, surname]
    before: [
      first name, last name, maiden name, in the name of, under the name, i'm called, i am called, you're speaking to,
      you are speaking to, you're speaking with, it's under, booked under, reserved under, account's under, account is under, booking is under, they call me, put it down as,
      surname, forename, i go by, can call me, mr, mrs, ms, mister, missus,
    ]
    after: [speaking]
  address:
    longest: 10
    nouns: [address, place of birth, birthplace, home town, hometown]
    before: [
      live at, live on, i live in, we live in, lives at, lives on, living at, reside at, staying at, stay at, located at,
      i moved to, we moved to, i've moved to, we've moved to, have moved to, i'm moving to, we're moving to, am moving to,
      are moving to, born in, moved into, just moved to, recently moved to, my street is, live off, live just off, live near,
      i'm living in, we're living in,
    ]
links: [is, are, was, "'s", it's, it is, should be, will be, would be, is going to be, is now, being, changed to,
  has changed to]
pronouns: [it's, it is, it was, says]
hedges: [
  not, isn't, wasn't, just, still, only, always, either, maybe, probably, actually, definitely, i think, i believe, which,
  be, been, to be, used to be, has, must, might, could, may, called, named, the word, now, currently, set to, as follows, reads,
  let me think,
]
stand_ins: [new one, old one, other one, second, third, fourth, fifth, sixth, last]
qualifiers: [on, of, for, to, in, at, as, i, you, they, that i, that you]
changes: [change, changed, changing, set, reset, update, updated]
changed_to: [to, as]
introductions: [
  this is, i am, i'm, it's, it is, it was, that's, myself, call me, called, named, under, behalf of, mother, mum, mom,
  father, dad, wife, husband, partner, son, daughter, brother, sister, tried, patient is, holder is, cardholder is,
  policyholder is, boy, girl, child, baby, twins, other half, grandson, granddaughter, grandmother, grandfather, aunt, uncle,
  niece, nephew, cousin, in law, friend, neighbour, neighbor, calls me, down as, known as, signed it, addressed to, née,
  reverend, professor,
]
sign_offs: [here, speaking, calling, ringing, phoning]
asks_for: [speak to, talk to, through to, connect me to, transfer me to, speak with, talk with, ask for, asking for]
plurals: [s, es, ies]
inflections: [ed, ing, ly, tion, sion, ment, ness, able, ible, ive]
events: [
  fell, drank, took, broke, threw, woke, hit, cut, bit, went, came, left, gave, paid, bought, told, said, rang, sent,
  feels, looks, overdosed, unresponsive, convulsing, wheezing, electrocuted,
]
names: [en_US, en_GB, en_IE, en_IN, en_NZ]
articles: [the]
particles: [hyphen, or, of, in, on, at, over, under, near, outside, just outside, van, der, von, de, al, la, da, du, dr, doctor, miss]
never_secret: [
  i, im, ive, we, you, he, she, it, its, they, me, us, them, my, our, your, his, her, their, this, that, thats, these,
  those, there, theres, here, a, an, the, and, but, or, so, because, if, when, while, since, as, than, though, although,
  what, whats, why, how, where, who, which, to, of, in, on, at, for, from, with, without, by, about, after, before,
  into, off, out, up, down, over, under, is, are, was, were, am, be, been, being, has, have, had, do, does, did, can,
  could, would, should, must, might, not, no, never, cannot, can't, don't, doesn't, didn't, isn't, wasn't, aren't,
  hasn't, haven't, won't, wouldn't, couldn't, please, thanks, thank, yes, yeah, ok, okay, hello, hi, sorry, still, now,
  again, already, also, just, too, very, really, only, all, any, anymore, some, someone, somebody, something, anything, else,
  nothing, another, other, both, either, more, less, always, currently, apparently, actually, probably, definitely,
  somehow, suddenly, completely, today, tomorrow, yesterday, soon, next, last, twice, once, times, need, needs, needed,
  want, wants, wanted, get, gets, getting, got, going, keeps, keep, seems, says, saying, shows, showing, shown, coming,
  using, used, trying, tried, calling, ringing, phoning, speaking, working, works, work, failing, failed, wrong,
  incorrect, incorrectly, invalid, correctly, right, valid, expired, expiring, blocked, locked, unblocked, unlocked,
  frozen, disabled, suspended, rejected, declined, denied, refused, accepted, recognised, recognized, forgotten, forgot,
  lost, stolen, missing, gone, broken, compromised, hacked, leaked, changed, changing, change, updated, update, reset,
  different, same, similar, unknown, unavailable, available, required, necessary, outdated, misspelt, misspelled, spelt,
  spelled, written, printed, listed, linked, registered, saved, stored, sent, supposed, due, ready, active, inactive,
  busy, engaged, disconnected, blank, empty, incomplete, verified, unverified, visible, hidden, safe, secure, weak,
  stuck, bouncing, regarding, urgent, emergency, deceased, dead, abroad, overseas,
  log, login, sign, access, use, make, find, check, stop,
  remember, unblock, unlock, expires,
  correct but, correct and, correct so, correct i, correct already, fine, review, warranty, guarantee, investigation, contract,
  until, till, days, weeks, months, years, hours, minutes, pounds, dollars, euros,
]
topics: [
  will, may, help, fire, smoke, smell, smells, gas, leak, leaking, flood, flooding, flooded, water, power, burning,
  burst, sparks, ambulance, police, bleeding, breathing, chest, pain, collapsed, unconscious, hurt, injured, accident,
  carbon monoxide, alarm, heart attack, overdose, explosion, danger, intruder, wire, pipe, sewage, seizure, stroke,
  fraud, scam, card, cards, account, bill, bills, payment, money, balance, transfer, refund, order, delivery, parcel,
  appointment, booking, claim, policy, internet, phone, app, website, system, file, record, letter, statement, form,
  screen, meter, boiler, heating, electricity, problem, issue, question, trouble, error, reason, thing, cancel, pay,
  book, report, send, tell, give, put, let, speak, talk, looking, having, wondering, new, old, first name, last name,
  username, password, pin, address, email, name, date, postcode, country, uk, usa, eu, europe, united, area, middle, countryside,
]
