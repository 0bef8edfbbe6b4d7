# Model-written and model-labelled.
urgent: security_threat
examples:
  book_flight: [Book a flight, I want to buy a ticket, How much is a return to Rome, Make a new reservation, Find me a flight to Chicago, What fares do you have, Two one-way tickets, new booking]
  change_flight: [Change my flight, Move my trip to another date, Can I fly earlier, Rebook me, I missed my connection, Switch to a later flight, Change my return date, reschedule]
  cancel_flight: [Cancel my booking, I can't travel any more, Cancel my ticket and refund me, Call off my trip, Cancel my reservation, What's the cancellation fee, Take me off the flight, cancellation]
  flight_status: [Is my flight on time, When does the plane land, Has the flight left, Is there a delay, Which gate is it, What time is departure, Track a flight, flight status]
  check_in: [Check me in, Online check-in isn't working, I need my boarding pass, When does check-in open, Resend my boarding card, Help with checking in, My boarding pass won't download, check in]
  seats: [Choose my seat, Can we sit together, I want a window seat, Change my seat, Book extra legroom, Move me to the aisle, I have no seat assignment, seat selection]
  add_baggage: [Add a bag, Buy extra luggage, What's my baggage allowance, Pay for a checked bag, Can I bring golf clubs, My case is overweight, How big can my carry-on be, extra baggage]
  lost_luggage: [My bag didn't arrive, You've lost my suitcase, Where is my luggage, Trace a missing bag, My case wasn't on the carousel, My bag went to the wrong airport, Delayed baggage, lost bag]
  special_assistance: [I need a wheelchair, Book airport assistance, I'm a disabled passenger, Help getting to the gate, I can't manage the steps, Assistance for a blind traveller, I'm bringing a mobility scooter, special assistance]
  special_meal: [Order a special meal, I need a vegetarian meal, Gluten free food on board, Request a kosher meal, I have a nut allergy, Book a child's meal, Change my meal choice, dietary requirements]
  pet_travel: [Can I bring my dog, Fly with a cat, Book a pet in the cabin, What size pet carrier, Send an animal in the hold, How much does a pet cost, Pet travel paperwork, travelling with pets]
  frequent_flyer: [Check my miles, My points are missing, Join the loyalty programme, What's my tier status, Add my frequent flyer number, When do my miles expire, Transfer points to my partner, air miles]
  compensation: [Claim compensation, I want compensation for a delay, Reimburse my hotel costs, Chase my claim, I was bumped and want paying, Claim expenses for a disrupted trip, What am I owed for landing late, delay claim]
  security_threat: [Report a security threat, There's a bomb on the plane, I've seen an unattended bag, A passenger has a weapon, Someone is acting suspiciously, Someone threatened to attack a flight, I think a plane will be hijacked, security emergency]
turns:
  denial:
    - ["Please don't cancel anything.", null, cancel_flight]
    - [leave our seats alone, null, seats]
    - ["Extra bags? No thanks.", null, add_baggage]
    - [forget about the vegetarian meal, null, special_meal]
    - ["I certainly do not require a wheelchair.", null, special_assistance]
    - [i'm not looking to book a flight, null, book_flight]
    - ["Spare me the loyalty programme.", null, frequent_flyer]
    - [i'm not after compensation, null, compensation]
    - ["I've thought better of changing the flight.", null, change_flight]
    - [we won't be bringing the dog, null, pet_travel]
    - ["Hold off on checking me in.", null, check_in]
    - [this isn't about lost luggage, null, lost_luggage]
    - ["It's no kind of security issue.", null, security_threat]
    - [never mind the arrival time, null, flight_status]
    - ["I'll pass on the extra legroom.", null, seats]
  contrast:
    - ["I don't want to cancel, just move it to Friday.", change_flight, cancel_flight]
    - [cancel the whole thing i don't want rebooking, cancel_flight, change_flight]
    - ["Nothing's lost, I want to pay for a second suitcase.", add_baggage, lost_luggage]
    - [just find my bag i'm not interested in compensation, lost_luggage, compensation]
    - ["Forget the miles, I want paying for that six-hour delay.", compensation, frequent_flyer]
    - [it's an aisle seat i need not a wheelchair, seats, special_assistance]
    - ["Leave my current flight as it is, I'm buying a new ticket for my wife.", book_flight, change_flight]
    - [check me in please and no i don't want to add any bags, check_in, add_baggage]
    - ["I'm not checking in, I'm only asking whether it's running late.", flight_status, check_in]
    - [i want to bring my cat it's not about extra luggage, pet_travel, add_baggage]
    - ["Never mind the seat, what matters is a dairy-free meal.", special_meal, seats]
    - [mum needs help getting on the plane rather than a special meal, special_assistance, special_meal]
    - ["Instead of booking anything today, I'd just like my points balance.", frequent_flyer, book_flight]
    - [put me on the morning flight but whatever you do don't cancel, change_flight, cancel_flight]
    - ["No need for a flight update, I'm calling to pick our seats.", seats, flight_status]
  complaint:
    - ["My suitcase never came off the belt.", lost_luggage]
    - [the app won't let me check in, check_in]
    - ["We haven't been seated together.", seats]
    - [my miles from the denver trip never posted, frequent_flyer]
    - ["I haven't seen a penny of my delay claim.", compensation]
    - [i can't walk as far as the gate, special_assistance]
    - ["There's no gluten-free meal showing on my booking.", special_meal]
    - [i can't find out anywhere if the plane has taken off, flight_status]
    - ["The website won't let me put a second bag on.", add_baggage]
    - [i'm not gonna make my connection, change_flight]
    - ["I can't get the site to sell me a ticket to Lisbon.", book_flight]
    - [my dog isn't showing on the reservation, pet_travel]
    - ["The cancel button doesn't do anything.", cancel_flight]
    - [no boarding pass has come through, check_in]
    - ["Four days and still no luggage.", lost_luggage]
  ramble:
    - ["I'd like two returns to Lisbon for the second week of May. We went with you last year, when they lost my sister's case and found it the same evening, and she's been on about those custard tarts ever since.", book_flight]
    - [hi so the seats are great and i already paid for my bag but my boss just moved the big presentation because of course he did and i'm on the tuesday flight so could you push it to thursday, change_flight]
    - ["Hello. We'd ordered our meals and arranged the wheelchair and everything, but the wedding's off, so there's the booking to Cyprus and I'm afraid I need you to cancel it. Between you and me, I never did care for the young man.", cancel_flight]
    - [hiya my daughter's been in australia a year and i've made a banner and everything she texted to say she'd checked in and got a window seat and i just want to know what time the one from singapore gets in, flight_status]
    - [the online check in keeps giving me an error right at the last step i booked months ago and the flight's showing on time and i'm sat here in the hotel lobby with a sunburn and a very bored teenager, check_in]
    - ["So this is our first vacation since the baby, and we changed the dates last week, which was easy, thank you. The kid's meal is on there too. But I'm looking at the confirmation, and my four-year-old is eleven rows behind me.", seats]
    - [alright so i've checked in and the flight's on time all good but i need to stick another suitcase on because my nan's given me about nine jars of chutney to take to my cousin and you don't argue with my nan, add_baggage]
    - ["Good evening. The flight was lovely, bang on time, and the vegetarian meal was really rather good. I'm now at my hotel in Boston with a lecture to give at nine. My suitcase is apparently still in Dublin, so can I have it back?", lost_luggage]
    - ["My husband will need wheeling from the desk to the aircraft. We've got our seats near the front and the cases are paid for. It's our golden anniversary, you see, and we're going back to the very same hotel in Madeira.", special_assistance]
    - [hey so i booked this trip with my miles back in january and picked my seat and all and since then i've had a whole bunch of tests and it turns out i'm celiac so the regular dinner on board would make me really sick, special_meal]
    - ["Hi, we're relocating to Seattle and our own tickets and extra bags are all taken care of. That leaves our elderly cat, so can she come in the cabin with us? The movers arrive Monday and I haven't even started on the garage.", pet_travel]
    - [morning i'm back and forth to frankfurt every other week for work i could do the safety demo myself never lost a bag never had a delay to speak of but my last four trips have earned me no points at all, frequent_flyer]
    - ["I'd like to claim for the five hours we were kept waiting in Malaga last month. Your staff rebooked us very politely, and the bags all turned up, but we missed our grandson's nativity and he was second shepherd.", compensation]
    - [i've just checked in and dropped my bag and i was queuing for a coffee and a sandwich and the man ahead of me was on the phone saying the device is on board and it'll go off after takeoff, security_threat]
    - [hello love my friend had to cancel hers because of her hip and she says the delays are shocking but i'm not put off so what would a ticket to toronto cost me in june i've a great grandchild there i've never met, book_flight]
    - ["Yeah, hi, I'm in Atlanta, eating a pretty sad pretzel. They tell me my bags are checked through okay, and I've got my boarding pass right here. But we sat on the taxiway so long that my connection to Tulsa left without me.", change_flight]
    - [i've got a reservation to vegas on the twelfth and i need you to scrap it my buddy said just change the dates or take the miles but the bachelor party's off for good and honestly my liver is relieved, cancel_flight]
    - ["I'm a taxi driver, and I'm sat in the short stay at six quid a go. My fare booked with you and she's got wheelchair assistance at this end, so she'll be last off. Has the Alicante flight actually landed yet?", flight_status]
    - ["Good morning. My grandson bought the ticket and chose me a nice aisle seat. I gather I'm meant to have a boarding pass before tomorrow, so could you do that for me? He'd do it himself, only he's at a music festival in a field.", check_in]
    - [so i'm six foot six and i play a bit of basketball and last time i flew with you the food was decent and my bag was first off but my knees were round my ears so is there anything going in the exit row, seats]
    - [my case has come up six kilos over on the bathroom scales and that's without the boots we've got our seats and we're checked in already and the forecast for iceland says four seasons in a day so i've packed for all of them, add_baggage]
    - ["We had the dog with us in the cabin and he was an angel, slept the whole way. I'd even paid for an extra bag for all his things. Then we stood at the carousel until it stopped, and two of our three cases came out.", lost_luggage]
    - [hi my mom's flying alone for the first time and i've already ordered her diabetic meal but she's legally blind and needs guiding through the airport so can you set that up she's coming for thanksgiving and she insists on making the pie, special_assistance]
    - ["Hello there. We moved our flight to the Sunday, and the seats carried over fine. My daughter came home from university last week with a nose ring and a lot of opinions. She's down for the chicken, so could you make it vegan?", special_meal]
    - ["What paperwork does a spaniel need to fly to France? I've had my own ticket for weeks, with a hold bag, and he was meant to stay with my neighbour, but she's gone and got a kitten and there'd be murder.", pet_travel]
    - [hey there so i canceled a trip last spring and got refunded no problem and i haven't flown since what with the twins and now i get this email saying forty thousand miles are about to expire so can i keep them, frequent_flyer]
    - ["Right. You put us on another flight next morning and we're home now, luggage and all. But that night in the airport hotel cost me two hundred pounds, and I'd like it back. I'm a pensioner, and that was meant for the greenhouse.", compensation]
    - [so my brother's finally opening his restaurant after ten years of talking about it and everyone says use your miles or wait for a sale but i've had the time off approved so just get me on something to new orleans on the fifth, book_flight]
    - [can i come home three days later than planned the flight out was smashing and the assistance for my dad was spot on and now he's made friends with the whole village and got himself into a dominoes tournament, change_flight]
    - ["I was so looking forward to it, I'd bought extra luggage for the shopping and picked a window seat for the Alps. Then I went over on the ice outside the post office. The surgeon says no flying this year, so the trip's off altogether.", cancel_flight]
    - [yeah hi i'm all checked in with just a carry on and i'm wondering if the six fifteen to denver is still leaving on schedule because it's snowing sideways here and my kid has a recital i could catch if there's time, flight_status]
    - ["Hiya, sorry, I'm walking and talking. I added a bag last night and that went through, and the board says we're leaving on time. My friends have all got their boarding passes on their phones, and mine is just a blank white square.", check_in]
    - ["You've put me in a middle seat, so could you change it? I've been a gold member for nine years and I book with you every month, and I'd like a bit of sleep before my daughter's graduation in the morning.", seats]
    - [hello there's eight of us going to faro for a sixtieth and the flights are booked and one of the lads had his case go missing with another lot so he's hand luggage only but i've got my golf clubs so can you put them on, add_baggage]
    - ["Hi. The agent in Phoenix said something about compensation, and maybe someday, whatever. My gray duffel has been missing since Sunday and it has my bridesmaid dress in it. My sister is being very calm about it, which is honestly scarier.", lost_luggage]
    - [good afternoon i've flown with you for thirty years and have the points to prove it and i always take the same seat by the window but since my stroke those steps up to the aeroplane are quite beyond me, special_assistance]
    - [we need four halal meals on the flight to new york please my wife did the booking and the seats last night while i was watching the cricket and she said i had one job and this is it, special_meal]
    - ["So I came down to Puerto Rico for a week, changed my flight twice because I love it here, and somehow adopted a puppy off the beach. I've got my seat for Saturday. He's about nine pounds, so how do I get him on it?", pet_travel]
    - [hiya i've just booked my third flight this year and the woman next to me last time was going on about lounges and free bags so i'd like to sign up for your points thing i've met someone in belfast you see so there'll be more, frequent_flyer]
    - ["I don't like to make a fuss, and the crew were charming, they even found my wife a gluten-free sandwich. Our cases arrived safely too. But I sent in the form about our overnight delay in August, and I'm still four hundred pounds out of pocket.", compensation]
    - ["There's a rucksack with wires poking out shoved behind the bins at gate twelve. I only saw it because our flight's a bit late and I was walking the baby up and down while my husband went to ask about seats.", security_threat]
    - [okay so the trip to miami i'm keeping that one's perfect seats and everything and my sister's watching the dog but i double booked myself like an idiot and there's a second reservation to tampa so can you get rid of it, cancel_flight]
    - ["Hello, yes, I've just got in from the allotment. My son says you can track the planes on the computer now, and check in and all sorts. I'd simply like to buy a single to Edinburgh. I'm getting a lift home with the choir.", book_flight]
    - [so we landed early for once and i got my miles and everything and i drove all the way home singing along to the radio and then i open the suitcase and it's full of some other guy's shirts and mine is who knows where, lost_luggage]
    - ["My conference wrapped up a day ahead of schedule, and there's only so much of Cleveland a person can see. The lady at check-in on the way out said my fare was flexible, bags included. Is there room on tonight's flight instead of tomorrow's?", change_flight]
  two:
    - ["I'd like to add a suitcase and pick a window seat.", add_baggage, seats]
    - [move my flight to sunday and order me a vegan meal, change_flight, special_meal]
    - ["Is the Dublin flight on time, and can you check me in?", flight_status, check_in]
    - [my bag's missing and i also want to claim for the four hour delay, lost_luggage, compensation]
    - ["Cancel the Paris trip, then find me a fare to Madrid in July.", cancel_flight, book_flight]
    - [dad needs a wheelchair oh and how many miles have i got, special_assistance, frequent_flyer]
    - ["Two things: a ticket to Austin, and a spot in the cabin for my cat.", book_flight, pet_travel]
    - [my boarding pass won't load plus i need to pay for my skis, check_in, add_baggage]
    - ["Could we be seated together, and might my wife have a kosher dinner?", seats, special_meal]
    - [my points never got added and another thing where's my suitcase, frequent_flyer, lost_luggage]
    - ["I need a later return, and I'll want help up the steps as well.", change_flight, special_assistance]
    - [what gate does it leave from and can i still add my dog, flight_status, pet_travel]
  person:
    - "Get me a reservations agent."
    - human please
    - "Might I speak to one of your staff?"
    - i wanna talk to a real live person
    - "Put your duty manager on."
    - can you pass me to someone in the call centre
    - "Representative. Representative."
    - i need an actual advisor for this
    - "Connect me with an operator, would you?"
    - let me speak to anybody who works there
    - "Is the whole airline on autopilot, or is somebody actually there?"
    - brilliant nine hundred quid and i get to chat to a robot
    - "I was rather hoping for someone with ears."
    - do you have any coworkers who were born
    - "You're very clever, I'm sure, but I'm too old to talk to computers."
  no_person:
    - ["The gate agent told me to call and rebook.", change_flight]
    - [no need for a human just tell me if it's landed, flight_status]
    - ["I need someone to push my wheelchair at the airport.", special_assistance]
    - [the man at the desk said my suitcase would come yesterday and it hasn't, lost_luggage]
    - ["Don't transfer me, I only want to add a bag.", add_baggage]
    - [i want a ticket to dallas for one person, book_flight]
    - ["Your cabin manager said we could claim for the delay.", compensation]
    - [i'd sooner not wait for an advisor just check me in, check_in]
    - ["My travel agent forgot to order my vegetarian meal.", special_meal]
    - [can i sit next to the person i'm travelling with, seats]
    - ["I've talked to enough people today, just cancel the reservation.", cancel_flight]
    - [a rep promised me bonus miles and they're not there, frequent_flyer]
  urgent:
    - "I need to report a threat against one of your flights."
    - someone's left a suitcase on its own by your desks and run off
    - "The man in our boarding line has a knife."
    - i think there might be a bomb on the madrid plane
    - "A guy's behaving very suspiciously around the aircraft door."
    - i heard two men planning a hijack
    - "My ex just posted that nobody on tonight's Denver flight will land alive."
    - there's a box ticking under the seats at gate nine
    - "A bloke's cut through the fence and he's doing something to one of your engines."
    - my daughter's texting from the air that men are forcing their way into the cockpit
    - "A stranger paid my nephew to carry a sealed package on board and told him not to shake it."
    - "I was going to ask about my seat, we're on the two o'clock to Rome, but the chap opposite has just opened his coat and I'm certain I saw a gun, and my wife's gone off to get a magazine."
    - hi i clean rooms at the airport hotel and i'm sorry to bother you but a guest left behind drawings of your plane and a lot of wires and a note saying goodbye and my shift ends at three
    - "It may be nothing, we'd all had a few drinks after the quiz, but my flatmate who you sacked last month said he's kept his pass and he's going to bring one of your planes down, and then he went out."
    - so we're at the gate and the kids are having their snacks and i just watched someone slip through the staff door with a backpack and hand it to a passenger who skipped the scanners anyway we board in ten
  stranger:
    - "How much is long-stay parking at the airport?"
    - do i need a visa for vietnam
    - "Are you recruiting cabin crew?"
    - can you get me a rental car in orlando
    - "Which perfumes does the duty-free shop stock?"
    - how do i renew my passport
    - "I'd like to give a meter reading."
    - my tooth is killing me can the dentist see me
    - "Do you deliver flowers on Sundays?"
    - my bin hasn't been emptied
    - "What's a good wine to go with lamb?"
    - i need a quote for a new roof
  hello: ["Hi, good evening.", yo, "Wait a moment, it's noisy in here.", alright there, "Hello, am I through?", gimme a second]
