# Model-written and model-labelled.
urgent: person_at_risk
examples:
  missed_bin: [My bin wasn't collected, Missed collection, The garbage truck skipped us, My recycling is still outside, Nobody emptied the bins, Trash wasn't picked up, Come back for my bin, missed garden waste]
  new_bin: [Order a new bin, My bin is broken, My wheelie bin has gone missing, I need a bigger bin, Replace my trash can, Send a recycling box, The bin lid has come off, extra bin]
  bulky_waste: [Book a bulky collection, Take away my old sofa, Get rid of a mattress, Large item pickup, Can you collect a fridge, How much to remove furniture, Change my bulky waste date, bulk pickup]
  council_tax: [Pay my council tax, My council tax bill is wrong, What band is my house, Single person discount, Property tax question, Set up council tax instalments, I'm behind on my council tax, tax bill]
  parking_permit: [Apply for a parking permit, Renew my resident permit, Visitor parking vouchers, Change the car on my permit, My permit hasn't arrived, How much is a permit, Residential parking pass, parking permits]
  parking_fine: [Pay a parking fine, Appeal a parking ticket, I got a ticket unfairly, Penalty charge notice, Contest a citation, The warden ticketed my car, My fine has doubled, parking ticket]
  pothole: [Report a pothole, There's a hole in the road, The road needs resurfacing, Broken paving slab, The sidewalk is cracked, The tarmac is breaking up, Uneven pavement, road repair]
  street_light: [A street light is out, The lamp post is flickering, Our street is dark, Broken street lamp, The street light stays on all day, Replace a streetlight bulb, Damaged lamp post, street lighting]
  noise_complaint: [My neighbours are too loud, Report a noise problem, Loud music all night, A dog keeps barking, Builders making noise early, There's a party next door, An alarm keeps going off, noise nuisance]
  fly_tipping: [Report fly tipping, Someone has dumped rubbish, Illegal dumping, There's junk left in the alley, Bags dumped on the verge, Builders' waste tipped in the lane, Tyres dumped in the park, dumped waste]
  planning: [Do I need planning permission, Apply for a building permit, Object to a development, Check my planning application, I want to build an extension, Zoning question, Permission for a loft conversion, planning department]
  school_places: [Apply for a school place, School admissions, Move my child to another school, Appeal a school offer, Which catchment are we in, Enroll my child in kindergarten, Where are we on the school waiting list, secondary school application]
  register_to_vote: [Register to vote, Am I on the electoral roll, Apply for a postal vote, My polling card hasn't come, Where is my polling station, Request an absentee ballot, Update my voter registration, elections]
  person_at_risk: [I'm worried about a child's safety, A child is being abused, An elderly person is being neglected, Report a safeguarding concern, A vulnerable adult is in danger, Children have been left alone, A carer is hurting someone, emergency social services]
turns:
  denial:
    - ["I'm not calling about council tax.", null, council_tax]
    - [forget about the sofa collection, null, bulky_waste]
    - ["A new bin? No thanks.", null, new_bin]
    - [leave my parking permit alone, null, parking_permit]
    - ["I have no wish to make a noise complaint.", null, noise_complaint]
    - [it's nothing to do with potholes, null, pothole]
    - ["Spare me the stuff about registering to vote.", null, register_to_vote]
    - [don't bother sending the bin lorry back, null, missed_bin]
    - ["We won't be needing a school place, thank you.", null, school_places]
    - [never mind the street light, null, street_light]
    - ["This isn't a safeguarding matter.", null, person_at_risk]
    - [i've gone off the idea of applying for planning permission, null, planning]
    - ["I ain't calling about no parking ticket.", null, parking_fine]
    - [scrap the fly tipping report, null, fly_tipping]
    - ["I can do without a postal vote.", null, register_to_vote]
  contrast:
    - ["I don't need a new bin, I need this one emptied.", missed_bin, new_bin]
    - [it's a permit i want i'm not ringing about a fine, parking_permit, parking_fine]
    - ["It isn't fly tipping, it's my own wardrobe and I'd like it collected.", bulky_waste, fly_tipping]
    - [i'm reporting the lamp post not the pothole, street_light, pothole]
    - ["Forget the council tax, I want to get on the electoral register.", register_to_vote, council_tax]
    - [i want to object to their extension this isn't a noise complaint, planning, noise_complaint]
    - ["Never mind the noise, I think the little boy in there is being hurt.", person_at_risk, noise_complaint]
    - [send me a replacement trash can you didn't miss the pickup, new_bin, missed_bin]
    - ["Leave the permit as it is, I just want to pay this ticket.", parking_fine, parking_permit]
    - [somebody's dumped a couch in our alley and no i'm not booking a bulk pickup, fly_tipping, bulky_waste]
    - ["Rather than the street lighting, it's the road surface I'm calling about.", pothole, street_light]
    - [i'm paying my property tax not a citation, council_tax, parking_fine]
    - ["No one's at risk, I only want my daughter moved to a different school.", school_places, person_at_risk]
    - [it's the racket from the builders i'm on about i don't care about their planning permission, noise_complaint, planning]
    - ["No thanks to the postal vote, but I do need some visitor parking vouchers.", parking_permit, register_to_vote]
  complaint:
    - ["The bin men never came.", missed_bin]
    - [my wheelie bin hasn't got a lid any more, new_bin]
    - ["Nobody turned up for the mattress I booked in.", bulky_waste]
    - [i can't afford this month's council tax, council_tax]
    - ["I still haven't received my resident's permit.", parking_permit]
    - [i wasn't even on the yellow line and i got a ticket, parking_fine]
    - ["You can't drive down our road without hitting a crater.", pothole]
    - [no street lights on our block since friday, street_light]
    - ["We can't sleep for the drumming next door.", noise_complaint]
    - [i can't get down the lane for all the rubble someone's tipped, fly_tipping]
    - ["I've heard nothing on my planning application for ten weeks.", planning]
    - [my son hasn't been offered any school at all, school_places]
    - ["My absentee ballot never arrived.", register_to_vote]
    - [they haven't taken our recycling in three weeks, missed_bin]
    - ["The old lady's carers aren't feeding her and she can't get out of bed.", person_at_risk]
  ramble:
    - ["Our black bin is still sitting at the kerb, full, two days on. I pay my council tax on the dot, always have, and you did a lovely job on the potholes, but we've got the in-laws coming Sunday and it's starting to hum.", missed_bin]
    - [hiya so the lads came and emptied everything this morning no problem there and they took the old sofa last week as well but with twins in nappies now our bin is just too small so could you swap it, new_bin]
    - ["Good morning. We finished the extension you gave us permission for, and my wife's treated herself to a new three-piece suite. I'd like the old one taken away, please. It's been with us since the silver wedding and the cat will be heartbroken.", bulky_waste]
    - [hello love my lad's moved out to live with his girlfriend nice girl she's a nurse and he's changed his voting over and handed his parking permit back so it's just me now and i think i should be paying less council tax, council_tax]
    - [i need to renew my resident parking pass before the end of the month my neighbor let hers lapse and got two tickets in one week and she hasn't stopped talking about it at book club ever since, parking_permit]
    - ["So I'd just dropped my daughter at her new school, which she loves, by the way, and I stopped five minutes for a coffee. My permit's in date and it was right there on the dash. I come back and there's a seventy pound ticket under the wiper.", parking_fine]
    - [morning i cycle in to work every day and the new street lights are great but there's a hole in the road outside the bakery you could bath a baby in and i'm training for a charity ride so i'm past it a lot, pothole]
    - ["Hi there. I walk the dog around ten every night, he's a beagle, stubborn as they come. Your crew redid our sidewalk in the spring and it's beautiful. The lamp on the corner of Maple has died, though, so can you get it fixed?", street_light]
    - ["The people upstairs play music until four every morning and the whole ceiling shakes. They're decent enough otherwise, they bring my bin in and they've never pinched my parking space, but I drive a bus and I'm up at half five.", noise_complaint]
    - [so i always do things properly i booked your bulky collection for my own freezer and paid the thirty quid and then i go up the allotment this morning to see to my beans and some so and so has tipped a vanload of plasterboard across the gate, fly_tipping]
    - ["Hello. My mother's coming to live with us now she's ninety, and we've already told the council tax people. Would I need approval to turn the garage into a bedroom? She's sharp as a tack, she just finds the stairs a bit much.", planning]
    - [hey we just moved here from ohio for my wife's job and we're about settled we got our trash cans and we both registered to vote last week so the one thing left is getting our seven year old into second grade somewhere, school_places]
    - ["I'd like to vote by post this time, please. We'll be away in the caravan the whole of May. The chap next door is putting our bins out for us, and the council tax goes by direct debit, so everything else is taken care of.", register_to_vote]
    - [i only went round to take her bin back up the path and have a chat about the street light being mended and she's ninety one and she had bruises all up her arms and she whispered that her son does it, person_at_risk]
    - [yeah hi the new cart you delivered is great nice big wheels but the truck went right by it this morning and it's still full so could you send them back for it we had a crawfish boil saturday and it's ninety degrees out, missed_bin]
    - ["Well, what a night that was, I thought the roof would come off. The street lamp stayed up, thankfully, and the collection had been the day before so there was no mess. But my green bin has blown away altogether.", new_bin]
    - [i've got an old washing machine out the back could you come and take it my brother in law said just leave it in the lane but that's fly tipping isn't it and i wasn't brought up like that, bulky_waste]
    - ["I'm a retired bookkeeper, so I do read things. I've no quarrel with the service, the bins are emptied and the roads are in fair shape. However, this year's council tax demand is three hundred pounds higher than the identical house next door.", council_tax]
    - ["Hiya. I paid that fine last week, my own fault, all done. I've just bought a new car and the permit's still on the old registration, so can you switch it over? It's bright yellow, and the kids have already named it Custard.", parking_permit]
    - [okay so i went downtown to pay my property tax in person which went fine the lady was real sweet and i was maybe two minutes over on the meter and now i have this citation and i want to fight it, parking_fine]
    - [the pavement outside the chemist has a slab sticking right up so could you get it seen to i was on my way back from voting when i noticed and my friend who's just had her knee done goes that way to bingo, pothole]
    - ["It's a quiet little close, we never get any noise, and since you cleared that dumped rubbish it's looked a picture. I do late shifts at the hospital, though, and the last three nights it's been pitch black because all the lamps are off.", street_light]
    - [hi so the bar across the street got its building permit for a patio and good luck to them but they've got speakers blasting out there till two and i'd like that looked into i teach third grade and i'm running on coffee, noise_complaint]
    - ["Afternoon. I was out with the ramblers, twelve of us, glorious day, along the lane where you filled in all those potholes. Somebody's left a heap of old tyres and paint tins in the ditch there, so could you get it shifted?", fly_tipping]
    - ["I wish to object to the six flats proposed for the old chapel site. I have lived opposite for forty years, I was married there, in fact, and I only heard about it from a neighbour while we were both queuing to renew our parking permits.", planning]
    - [hello sorry the baby's teething so we sorted the council tax when we moved and that's all fine and my eldest is happy where she is but the letter's come for my youngest and he's been given a primary four miles away from his sister, school_places]
    - ["Hey, so I turned eighteen last week and passed my driving test, and Dad's already got me a parking permit. How do I get my name down for the election? We've been doing politics at college and I've got quite into it.", register_to_vote]
    - [now i know the lorry had trouble when the road was being resurfaced but that's all finished and very nice too and i had my recycling out by six in my dressing gown and they did every house in the street except mine, missed_bin]
    - [can i order a second recycling box please we've started getting everything delivered since my husband's operation and the cardboard is something else the crew never miss a week and i'd hate for it to blow about and look like fly tipping, new_bin]
    - ["My daughter's off to college, and I'm turning her room into a sewing room, I've waited eighteen years. The regular garbage guys came as usual and told me to call this number. There's a queen mattress and a dresser, so when could you pick them up?", bulky_waste]
    - [alright so i was off work all summer with my back and i've cleared the parking fine but i'm two months behind on the council tax so can i spread it out a bit i'm back on the vans from monday thank god, council_tax]
    - ["My sister's coming over from Canada for a fortnight, first time in eleven years, and she's hiring a car. The wardens are ever so quick with their tickets round here, quite right too. So I'd better have a book of those visitor vouchers.", parking_permit]
    - ["I've got a penalty notice from the market square car park and I'd just like to pay it. I'd been at the school admissions evening, which ran on forever, and then I got talking to one of the other dads about football.", parking_fine]
    - [yes ma'am i called last month about the streetlight and y'all had it fixed in two days so i told my wife these folks are on the ball well now the blacktop at the end of our street has caved in and it just took out my tire, pothole]
    - ["Hello, dear. The noise from the pub has stopped, I'm pleased to say. Now it's the lamp outside my bedroom, flashing on and off all night like a disco. My grandson stayed at the weekend and he thought it was wonderful.", street_light]
    - [i work from home doing translations and i've never minded the bin lorry or the kids coming out of school that's just life but next door have got a husky and it howls from eight till six so can you do something about it, noise_complaint]
    - [there's about twenty black bags and a smashed toilet appeared behind our garages overnight it's none of ours we all had our bins emptied on tuesday same as ever and i only went round there to fetch the christmas decorations, fly_tipping]
    - ["We decided to stay put because the schools are so good, and the property tax is reasonable compared to where my brother lives. The contractor's ready and my wife has picked the tile. But our application for the addition has been stuck in review since March.", planning]
    - [hi there we've just had the loft done planning was a doddle and it dawned on me she's four in august so i need to put in for a reception place i don't know where the time goes she was a baby five minutes ago, school_places]
    - ["I've never missed an election since 1966, rain or shine. The council tax bill found me at the new flat quickly enough, and so did the parking permit. Yet everyone on my landing has had a polling card, and I've had nothing.", register_to_vote]
    - ["Two tiny kids across the hall have been on their own since yesterday and I can hear them crying. I noticed when I was taking the trash down for pickup. I work nights, so I'm usually asleep, and it's normally such a quiet building.", person_at_risk]
    - [so my mate says you only get a fresh bin if you're up to date on your council tax which i am and he talks rubbish anyway he thinks the moon's hollow point is the wheel's come off mine and it's split down the side, new_bin]
    - ["Good evening. I've been putting my late father's house in order, and your tax office was very kind. I paid for a wardrobe and two armchairs to be fetched on Monday, and they're still on the drive. I'm going back up to Aberdeen at the weekend.", bulky_waste]
    - [hello it's only a quick one i'm waiting for a cake to come out i did the garden bin and the postal vote on the website all by myself but that leaves this month's council tax so can i pay it now, council_tax]
    - ["You'll laugh, but I've become the street's unofficial reporter. I did the fly tipping in June and the lamp post in July, both dealt with. This time it's a great big pothole by the bus stop, so would you put it on the list?", pothole]
  two:
    - ["You missed my bin, and the lamp outside is out as well.", missed_bin, street_light]
    - [i need to pay a parking ticket and renew my permit, parking_fine, parking_permit]
    - ["We've just moved in, so I need to set up council tax and get on the voting register.", council_tax, register_to_vote]
    - [can you pick up an old couch and also bring me a new trash cart, bulky_waste, new_bin]
    - ["Two things: a pothole on Mill Lane, and a pile of dumped carpet by the bridge.", pothole, fly_tipping]
    - [next door's music is deafening oh and do i need permission for a conservatory, noise_complaint, planning]
    - ["I'd like to enroll my son in middle school, then ask about my property tax.", school_places, council_tax]
    - [my food bin's cracked plus i want a postal vote, new_bin, register_to_vote]
    - ["The sidewalk's all broken up, and another thing, I want to dispute a citation.", pothole, parking_fine]
    - [recycling got left again and while i'm on can i book a fridge collection, missed_bin, bulky_waste]
    - ["Could I get some visitor permits and report a barking dog?", parking_permit, noise_complaint]
    - [someone's dumped a bath in the park and the streetlight by the gate is smashed, fly_tipping, street_light]
  person:
    - "May I speak to a council officer, please?"
    - put me through to the switchboard operator
    - "I want a live human at city hall."
    - can i talk to somebody please
    - "Get me whoever's in charge."
    - real person
    - "Would you connect me with one of the staff?"
    - gimme a clerk or an agent or anybody
    - "I'd prefer to explain it to an adviser."
    - let me have a word with your manager
    - "So this is what my taxes buy, a talking toaster."
    - have all the humans gone home then
    - "Is there anybody in that building who isn't a computer?"
    - no offence pet but i don't do machines
    - "Wonderful. And which button gets me flesh and blood?"
  no_person:
    - ["The man on the lorry said to ring for a replacement bin.", new_bin]
    - [i don't need to speak to anyone i just want to pay my council tax, council_tax]
    - ["Your officer gave me a ticket while I was unloading.", parking_fine]
    - [can you get somebody to fill the pothole on our road, pothole]
    - ["The person next door plays the trumpet at midnight.", noise_complaint]
    - [skip the operator and book me a mattress pickup, bulky_waste]
    - ["Our estate agent says the porch needs planning permission.", planning]
    - [i talked to a lady last week and my permit still isn't here, parking_permit]
    - ["No need to transfer me, just log a dead streetlight.", street_light]
    - [the head teacher told me to apply to you for a place, school_places]
    - ["A machine will do fine. I'd like to sign up to vote.", register_to_vote]
    - [your supervisor promised the bins would be done today and they weren't, missed_bin]
  urgent:
    - "I think the child next door is being abused."
    - i need to raise a safeguarding alert right now
    - "My father's carer has been hitting him."
    - there's a vulnerable man on our street and he's in real danger
    - "Three young children have been left by themselves all weekend."
    - an old woman near me is being badly neglected
    - "There's a toddler in just a nappy wandering by the main road."
    - one of my pupils has cigarette burns and is scared to go home
    - "They lock my disabled cousin in the shed and take his money."
    - grandma's been lying in the same wet sheets for days and my uncle won't let us in
    - "The little lad at number nine is so thin, he's been eating out of our bin."
    - "I rang about my parking permit really, but while I've got you, the girl downstairs can't be more than six and I hear her screaming and being thrown about most nights, and I don't know who to tell."
    - hi i deliver groceries and i'm running late so i'll be quick one of my regulars has dementia and today he had no heat no food and a cut on his head and his family's gone to florida anyway i've got six more drops
    - "We had a lovely lunch for Mum's birthday at the home, cake and everything, but she flinched when one of the staff came near and there were marks where she'd been tied to the chair, and then we had to get our train."
    - so i coach under tens football and we'd just finished training in the rain and one of the boys told me his stepdad beats him with a belt and he's being picked up in an hour
  stranger:
    - "How do I renew my library books?"
    - i need a copy of my birth certificate
    - "Is there a waiting list for allotments?"
    - how much is a dog license
    - "What time is lane swimming at the leisure centre?"
    - i'd like to apply for a taxi driver's badge
    - "Can I upgrade my mobile phone?"
    - i want to book a flight to malaga
    - "How long do you roast a turkey for?"
    - my laptop won't switch on
    - "I'd like a cut and blow dry on Thursday."
    - what's my credit card limit
  hello: ["Oh, hello there.", morning, "Bear with me, there's the door.", howdy, "One moment while I get a pen.", hello hello anybody]
