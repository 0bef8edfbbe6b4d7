# Model-written and model-labelled.
urgent: student_in_danger
examples:
  pay_fees: [Pay my tuition fees, How much tuition do I owe, Set up an instalment plan, When are fees due, I want to make a payment, tuition payment, I got a fee invoice, Pay my son's fees, My fee payment failed]
  financial_aid: [Apply for a bursary, Are there any scholarships, Hardship fund, I'm struggling for money, When is my grant paid, financial support, My student loan is late, Help with living costs, Am I eligible for funding]
  accommodation: [Apply for halls, I need a room on campus, Change my room, Student housing, Something is broken in my flat, accommodation office, When can I move in, Extend my stay in residence, My flatmates are too noisy]
  transcript: [Order a transcript, I need a copy of my grades, Official academic record, Send my marks to another university, transcript request, Certified statement of results, How long does a transcript take, My transcript has a mistake, Get a digital transcript]
  timetable: [Where is my timetable, I have a timetable clash, What room is my lecture in, When do my classes start, Change my seminar group, class schedule, My timetable is blank, What time is my lab, Move to a different tutorial slot]
  extension: [I need an extension, Can I hand in my essay late, Extenuating circumstances form, I'm going to miss my deadline, More time for my dissertation, coursework extension, I was ill and couldn't submit, Push back my due date, Late submission request]
  change_course: [Change my course, I want to switch degree, Transfer to another programme, Change my major, I picked the wrong subject, course transfer, Move to joint honours, Can I swap to history, Switch to a different department]
  withdraw: [I want to leave university, Withdraw from my studies, I'm dropping out, Take a year out, Suspend my studies, withdrawal form, Leave of absence, I'm quitting my degree, End my enrolment]
  it_login: [Reset my password, I can't log in, My account is locked, Student email isn't working, I can't get into the portal, IT help, Set up the authenticator, Connect to campus wifi, I forgot my username]
  id_card: [I lost my student card, Replace my ID, My card won't open the doors, Where do I collect my student card, Change the photo on my card, new ID card, My campus card snapped, My student card has expired, How much is a replacement card]
  visa: [Student visa question, I need my CAS, Extend my visa, How many hours can I work on my visa, Immigration advice, visa letter, My visa was refused, My residence permit is expiring, Sponsorship for my visa]
  graduation: [When is graduation, Book graduation tickets, Hire a gown, How many guests can I bring, Register for the ceremony, graduation, Graduate in absentia, Where is the ceremony held, Defer my ceremony]
  library: [Renew my library books, Library opening hours, I have a library fine, Reserve a book, Book a study room in the library, library, Request an interlibrary loan, Return an overdue book, Borrow a journal]
  student_in_danger: [It's an emergency, A student is in danger, I feel suicidal, Someone has been attacked, My friend has taken an overdose, I don't feel safe, Someone has collapsed, There's a fire in the building, I'm being threatened]
turns:
  denial:
    - [i'm not dropping out, null, withdraw]
    - ["I don't need an extension, thanks.", null, extension]
    - [it's nothing to do with my visa, null, visa]
    - ["I am not calling to pay the tuition.", null, pay_fees]
    - [i haven't lost my student card, null, id_card]
    - ["Please do not reset my password.", null, it_login]
    - [nah i don't wanna switch courses, null, change_course]
    - ["We won't be needing a room in halls.", null, accommodation]
    - [no one's in danger or anything, null, student_in_danger]
    - ["I'm not after a bursary.", null, financial_aid]
    - [i never asked for a transcript, null, transcript]
    - ["No, this isn't about graduation.", null, graduation]
  contrast:
    - [i don't want to leave uni i just want to switch to geography, change_course, withdraw]
    - ["It's a transcript I need, not graduation tickets.", transcript, graduation]
    - [i'm not ringing to pay fees i'm asking about the hardship money, financial_aid, pay_fees]
    - ["I need my password reset, I don't need a new card.", it_login, id_card]
    - [not the library i wanted the people who do halls, accommodation, library]
    - ["Instead of an extension, I'd like to suspend my studies for the year.", withdraw, extension]
    - [i just need to sort a clash between two lectures i'm not changing degree, timetable, change_course]
    - ["It is not regarding visa, I wish to pay my second instalment.", pay_fees, visa]
    - [give me a few more days on the essay i'm not quitting or anything, extension, withdraw]
    - ["It's not an emergency, I've only lost my campus card.", id_card, student_in_danger]
    - [i am asking for the cas letter not for scholarship, visa, financial_aid]
    - ["I don't want my transcript sent, I want to book a gown for the ceremony.", graduation, transcript]
  complaint:
    - [the portal won't accept my password, it_login]
    - ["My bursary still hasn't been paid in.", financial_aid]
    - [there's no hot water in our halls, accommodation]
    - ["The transcript I ordered never arrived.", transcript]
    - [none of my seminars are showing on my schedule, timetable]
    - ["My student card doesn't work on the barriers.", id_card]
    - [i can't get this assignment finished by friday, extension]
    - ["I have not received my CAS and the embassy is waiting.", visa]
    - [it won't let me renew my books, library]
    - ["We haven't been sent our tickets for the degree ceremony.", graduation]
    - [my tuition payment didn't go through, pay_fees]
    - ["Nobody has answered my request to transfer to Economics.", change_course]
    - [i don't want to be at university any more, withdraw]
    - ["I'm not getting the code to sign in to my email.", it_login]
    - [i still haven't been given a room for september, accommodation]
  ramble:
    - ["Hi, so I was at my cousin's graduation at the weekend, which was lovely, and somewhere between the train and the restaurant my wallet went walkabout. The bank stuff is all sorted, but I need a new student card.", id_card]
    - [hey um so i've basically been living in the library for two weeks and then i got tonsillitis and lost like five days so is there any way i can get another week on my politics essay, extension]
    - ["Good morning, I'd like to pay my daughter's tuition for the spring term. She's settled into halls beautifully, made lots of friends, and we hardly hear from her now, which I'm told is a good sign, although her mother isn't convinced.", pay_fees]
    - [hello good afternoon i finished my masters with you in twenty nineteen and went back to lagos after my visa ended now a company in canada has offered me a position and they are asking for my official transcript so please i want to order it, transcript]
    - ["Hiya, I did think about dropping out over Christmas, to be honest, but I had a long chat with my dad and I'm staying. What I'd like is to move from Chemistry over to Environmental Science, because that's the bit I actually enjoy.", change_course]
    - [yeah hi so i got a new phone at the weekend and traded the old one in without thinking and now i'm locked out of my uni account can you get me back in i've been borrowing my mate's notes all week, it_login]
    - ["Hello, I'm a mature student with two little ones. My fees are all covered, thank goodness, but my hours at the care home have been cut and the food shop keeps going up. Is there some sort of hardship grant I could apply for?", financial_aid]
    - [hi i got my offer last week and the scholarship too so the whole family's buzzing my nan's told everyone at church and i live about four hours away so how do i go about getting a room on campus, accommodation]
    - ["Excuse me, my English on the phone is not so good. I need to extend my student visa. My supervisor says the research will take six months more, I paid already the fees for this, and my landlord is happy that I stay.", visa]
    - [oh hello love it's my grandson you see he's the first in our family to get a degree and he handed in his dissertation in may and we're all that proud so i wanted to know what day the ceremony is so i can book the coach, graduation]
    - ["Hi, I changed course a fortnight ago and that all went through fine, everyone's been really nice. The only thing is I've now got two lectures at ten on a Tuesday, so can that clash be fixed? I can't be in both places.", timetable]
    - [alright so i've gone home to newcastle for reading week and i've just found three library books at the bottom of me bag can you renew them for us i'll not be back down till the monday after, library]
    - ["Hello. I've given this a lot of thought. You were good enough to give me two extensions last term, and my tutor's been great, but I've been offered a full-time job that I really want, so I'd like to formally withdraw from the university.", withdraw]
    - [i need a copy of all my marks sent to a law school in boston please i only graduated in july and i've been travelling since and i totally lost track of time until their reminder popped up this morning, transcript]
    - ["Hey, how's it going? So I'm on exchange from Ohio, the visa was a breeze, classes are awesome, no complaints there. But the radiator in my dorm room has been stone cold since Sunday, and I'd love to get that repaired.", accommodation]
    - [good morning sir actually my education loan has been sanctioned by the bank in pune only yesterday after so much running around and the amount is now in my account so i would like to clear the balance tuition today itself, pay_fees]
    - ["Sorry, I'm walking to work, it's a bit windy. Could I get my lab report deadline moved back a few days? We had to switch rooms in halls after a leak, and all my notes have been in boxes since last Thursday.", extension]
    - [hiya so i picked up my new id card yesterday and the woman was dead helpful but when i got home i realised i've completely forgotten my password over the summer so could you reset it for me ta, it_login]
    - ["Good afternoon. I'm seventy-one and doing a part-time history degree, keeps the brain ticking over. I've finally mastered logging in, you'll be glad to hear. My tutor recommended a book on the Tudor navy, and I wondered if the library could put it by for me.", library]
    - [hi yeah my parents are flying in from malaysia in july and now my two aunties have decided they're coming as well so can i get extra guest seats for graduation they've already booked the hotel and bought outfits and everything, graduation]
    - ["Bore da, hello. I'm going into second year, got my timetable and my house all sorted. A girl on my course mentioned there's a scholarship for Welsh speakers, and I'd like to know how to apply, because every little helps, doesn't it?", financial_aid]
    - [so this is embarrassing but i was using my student card to scrape ice off the windscreen on the way to a nine o'clock lecture and it's now in two pieces so i'm gonna need a replacement sorry about that, id_card]
    - ["Hello, I am from Brazil, in first year, and I live in the university residence. A cafe near there has offered me a job, very nice people. Before I say yes, how many hours does my visa allow me to work?", visa]
    - [is it too late to swap my degree from maths to computer science i've been sitting in on my flatmate's classes for a laugh and honestly i like them way more than mine and my marks are decent and all that, change_course]
    - ["Hi there, I've been off on placement all year, so I'm a bit out of the loop. I've re-enrolled and paid the fees, that's done. Can you tell me which days my classes are on this term? My childminder's asking.", timetable]
  two:
    - [i need a new student card and my password resetting, id_card, it_login]
    - ["I'd like to pay my tuition, and also ask about a room in halls.", pay_fees, accommodation]
    - [can i order my transcript and book tickets for the ceremony, transcript, graduation]
    - ["I need more time on my essay, plus I have to renew some library books.", extension, library]
    - [i want to switch to sociology and i wanna apply for a bursary too, change_course, financial_aid]
    - ["Two questions, please: my visa renewal, and when the next fee instalment is due.", visa, pay_fees]
    - [my lectures clash on monday and another thing i'm locked out of my email, timetable, it_login]
    - ["I want to withdraw, and I'll need an official record of my marks so far.", withdraw, transcript]
    - [the shower in my halls is broken oh and i've lost my id, accommodation, id_card]
    - ["Can I apply to the hardship fund? And can I get my deadline extended?", financial_aid, extension]
    - [what time does the library shut and what room is my seminar in tomorrow, library, timetable]
    - ["First I need to register for graduation, then I need some immigration advice.", graduation, visa]
  person:
    - can i just speak to an actual human
    - "Student adviser, please."
    - bro just put me through to someone
    - "I would like to talk with a member of staff."
    - is anyone actually in the office today
    - "This is too complicated to tell a robot."
    - please transfer my call to the concerned officer
    - "Who's in charge there? I want a word with them."
    - i'm so done with this bot
    - "Is there a number where a real person picks up?"
    - front desk
    - "Could somebody ring me back? I'd rather have a proper conversation."
    - what do i press to get a person
    - "I didn't phone up to talk to a recording."
  no_person:
    - [my tutor told me to ask for an extension, extension]
    - ["I don't need an adviser, just reset my password.", it_login]
    - [someone at the front desk said i could order a transcript by phone, transcript]
    - ["No need to transfer me to anyone, I only want to pay my fees.", pay_fees]
    - [can someone come and fix the oven in our halls, accommodation]
    - ["My agent in Delhi says the university must issue the CAS.", visa]
    - [i'd rather not talk to a person i just want to renew my books, library]
    - ["My supervisor asked me to find out the date of graduation.", graduation]
    - [the security guy said my student card needs replacing, id_card]
    - ["I've already spoken to a member of staff, and I'd like to go ahead and change degree.", change_course]
  urgent:
    - i think my flatmate's overdosed
    - "I'm having suicidal thoughts and I'm on my own."
    - a girl's just been attacked behind the students union
    - "Our kitchen in halls is on fire!"
    - i was ringing about my timetable but a guy's just collapsed right in front of me
    - "Get me a person, my ex is outside my room threatening me."
    - this is an emergency we need help at the sports hall
    - "My son has texted us goodbye and says he's sorry for everything, and now his phone's off."
    - there's a man walking round the library with a knife
    - "She's been drinking all night, her lips are blue and we can't wake her."
    - i don't want to be alive any more and i've got the pills here
    - "There's a lad on the roof of the car park and he's climbed over the railing."
    - somebody's been following me since the bus stop and now he's trying my door
    - "My friend ate something with nuts in and her throat is closing up."
  stranger:
    - do you have any tables free tonight
    - "I'd like to get my dog groomed."
    - is this the tyre place
    - "I'm ringing to give a gas meter reading."
    - what's the weather doing tomorrow
    - "Where's my sofa? It was due on Tuesday."
    - two tickets for the seven o'clock film please
    - "Have you been mis-sold car finance?"
    - how long do you boil an egg for
    - "I need a quote for a new roof."
  hello: [hey, "Good morning to you.", wait one sec, "Hello, am I through?", um hi yeah, "Bear with me a minute."]
