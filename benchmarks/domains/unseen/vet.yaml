# Model-written and model-labelled.
urgent: emergency
examples:
  book_checkup: [Book an appointment, I'd like the vet to see my dog, Annual health check, Can I bring my cat in, Make an appointment for my rabbit, book a consultation, Any slots this week, My pet needs a check-up, Get a lump looked at]
  cancel_appointment: [Cancel my appointment, I can't make it tomorrow, Move my booking, Reschedule the visit, Change the appointment time, We won't be coming in, Can we come another day instead, cancellation, Put our appointment back a week]
  vaccination: [Book a booster, My puppy needs his jabs, Kitten vaccinations, Are her vaccines up to date, Kennel cough vaccine, annual shots, I got a vaccination reminder, Second injection is due, Vaccinate my rabbit]
  repeat_prescription: [Repeat prescription, I need more of his tablets, Refill her medication, Order more insulin, We're running low on painkillers, Is the prescription ready, Can I get a written prescription, more eye drops, Reorder thyroid medicine]
  test_results: [Are the blood results back, I'm calling for test results, What did the X-ray show, Any news on the biopsy, Urine sample results, lab results, Has the lab report come in, What did the scan find, I'm waiting to hear about her tests]
  neutering: [Get my dog neutered, Book a spay, How much is castration, My cat needs to be fixed, What age can she be spayed, neutering, I want him to have the snip, Do you neuter rabbits, Keyhole spay]
  dental: [Teeth cleaning, My dog has bad breath, Book a scale and polish, She has a loose tooth, His gums are red, dental check, Tooth extraction, There's tartar on her teeth, How much is a dental]
  pay_bill: [Pay my bill, I want to settle my account, How much do I owe, Can I pay by card, I got an invoice, make a payment, Pay in instalments, Outstanding balance, Pay for yesterday's visit]
  insurance_claim: [Make an insurance claim, Have you sent the claim form, My insurer needs the history, Do you do direct claims, Chase my claim, pet insurance, The vet needs to sign my claim, My claim was rejected, Pre-authorisation from the insurer]
  register_pet: [Register a new pet, Are you taking new clients, I'd like to join the practice, Sign up my kitten, Transfer from another vet, new client, Add another dog to my account, How do I register, Put my cat on your books]
  microchip: [Get my cat microchipped, Update the chip details, What's his microchip number, Can you scan for a chip, How much is chipping, microchip, The chip isn't reading, Change the owner on the chip, Book my puppy in for a chip]
  pet_travel: [I'm taking my dog abroad, Animal health certificate, Pet passport, What do I need to take my cat to France, Fit to fly letter, travel paperwork, Export certificate, Rules for travelling with a pet, We're flying with our dog]
  flea_worm: [Flea treatment, I need worming tablets, My cat has fleas, Tick prevention, Order more spot-on, wormer, I've seen worms in his poo, Which flea collar is best, Parasite treatment is due]
  emergency: [It's an emergency, My dog has been hit by a car, My cat can't breathe, He's eaten poison, She's having a seizure, My pet has collapsed, He's bleeding heavily, My dog ate chocolate, She's unconscious]
turns:
  denial:
    - [i'm not ringing to cancel anything, null, cancel_appointment]
    - ["We don't want her spayed, thank you.", null, neutering]
    - [it's not about his booster, null, vaccination]
    - ["No, no, this isn't an emergency.", null, emergency]
    - [i dinnae need any more flea stuff, null, flea_worm]
    - ["I shan't be claiming on the insurance.", null, insurance_claim]
    - [we're not taking the dog abroad after all, null, pet_travel]
    - ["Please don't reorder his tablets.", null, repeat_prescription]
    - [nah i ain't calling for the results, null, test_results]
    - ["There's no need to microchip her.", null, microchip]
    - [i am not wanting the teeth cleaning, null, dental]
    - ["I never asked to register a new pet.", null, register_pet]
  contrast:
    - [i don't need his jabs doing i need his teeth cleaned, dental, vaccination]
    - ["It's the blood results I'm after, not a prescription.", test_results, repeat_prescription]
    - [we're not cancelling i just want to pay what we owe, pay_bill, cancel_appointment]
    - ["I'd like her chipped, but I don't want her spayed yet.", microchip, neutering]
    - [not the wormer love it's his heart tablets i need more of, repeat_prescription, flea_worm]
    - ["It's no emergency, I'd only like a routine appointment for her.", book_checkup, emergency]
    - [i want to put a claim in with the insurers i'm not paying the bill today, insurance_claim, pay_bill]
    - ["Rather than a check-up, could you just do his booster?", vaccination, book_checkup]
    - [i need the certificate for spain not the microchip, pet_travel, microchip]
    - ["I don't need to register, we've done that, I want to get him castrated.", neutering, register_pet]
    - [just take thursday's appointment off please i'm not phoning about the lab results, cancel_appointment, test_results]
    - ["This has nothing to do with insurance. I want to sign my new puppy up with you.", register_pet, insurance_claim]
  complaint:
    - [nobody has rung me back about her bloods, test_results]
    - ["The flea drops haven't worked at all.", flea_worm]
    - [i haven't got any of his pills left, repeat_prescription]
    - ["My insurers still haven't had the form from you.", insurance_claim]
    - [the cat flap man says her chip won't scan, microchip]
    - ["I can't get there for three o'clock on Friday any more.", cancel_appointment]
    - [your payment link doesn't work, pay_bill]
    - ["He won't chew on that side because of his bad tooth.", dental]
    - [she's not had her booster and it was due in march, vaccination]
    - ["The ferry company won't accept the dog's travel papers.", pet_travel]
    - [your new client form won't let me submit it, register_pet]
    - ["I can't find a single free appointment on your website.", book_checkup]
    - [we never got the biopsy report, test_results]
    - ["I cannae get rid of these ticks on him.", flea_worm]
    - [his arthritis medicine wasn't there when i came to collect it, repeat_prescription]
  ramble:
    - ["Good morning, dear, it's Mrs Pellowby, we were in last month for Monty's booster and he was ever so brave, the nurse gave him a biscuit. Now, I've just looked in the cupboard and I need another bottle of his heart tablets.", repeat_prescription]
    - [hiya yeah so we got luna spayed with you in the spring and she healed up lovely no bother at all but her breath is absolutely rank these days so can i get her in to have her teeth cleaned, dental]
    - ["I'm ringing to see if Bruno's blood results have come through. We brought him in on Monday, paid at the desk and all that, and my husband's been pacing round the kitchen ever since, he's soft as butter about that dog.", test_results]
    - [hello sorry i'm on the bus so it's a bit loud the insurance money finally landed in my bank this morning after about six weeks so i'd like to pay off what i owe you before i spend it on something daft, pay_bill]
    - ["Hi, so my sister's getting married in Brittany in August, and she wants the dog there as ring bearer, would you believe. What paperwork does he need to get into France? He's already chipped and he's very good in the car.", pet_travel]
    - [good afternoon madam we have shifted here from leicester two weeks back for my job and our old vet was doing all the vaccinations very nicely so now i would like to register our labrador with your practice kindly, register_pet]
    - ["Oh, hello. I'm going to have to call off Wednesday's appointment, I'm afraid. My daughter was meant to drive us, but her car's failed its MOT, and I can't manage the cat basket on two buses with my hip the way it is.", cancel_appointment]
    - [alright mate so we picked up a rescue lurcher in january and registered him with you lot and he's settled in great sleeps on the sofa all day anyway the rescue says he's old enough now so i wanna book his castration, neutering]
    - ["Hi there, hope you're well. Poppy had her dental last month and she's eating like a horse again, so thank you. Could you send the claim off to our insurance company? I've been meaning to ask for weeks, but life got in the way.", insurance_claim]
    - [hey so we just got back from camping and the kids have been scratching their ankles all week and i finally put a comb through the cat and yeah she's crawling so i need some flea treatment for her please, flea_worm]
    - ["Morning! We're off to Tenerife in a few weeks, just the two of us, and the dog's staying behind with my brother, who spoils him rotten. I was going through his folder and noticed the date, so can I book his yearly jabs?", vaccination]
    - [i'd like to get my kitten chipped please she's only just started going out in the garden and next door's cat went missing for three weeks last summer and i saw what it did to them so i'm not taking chances, microchip]
    - ["Hello, it's about Archie, our old spaniel. He's doing nicely on his tablets and we've plenty of those, but he turned thirteen at the weekend and I'd like the vet to give him a general once-over, whenever you've a space.", book_checkup]
    - [aye hello it's about wee hamish he had his x-rays done on tuesday when he was in for his teeth and i was wondering what they showed i've been on night shift so i might have missed the phone going, test_results]
    - ["Can I order some more insulin for Tigger, please? We had that awful emergency with him two Christmases ago, you might remember, but he's been steady as a rock since, and I've got quite handy with the needles, if I say so myself.", repeat_prescription]
    - [hi um this is my first time ringing a vet my mum normally does it but she's at work she booked the rabbit in for saturday morning and we've got a swimming gala now so could we swap it to the week after, cancel_appointment]
    - ["Yes, good day. My company is sending me to Singapore for three years, and of course the cat comes with us, she is family. Her vaccines you did already in May. I need now the export health certificate for the flight.", pet_travel]
    - [howya listen i was in with the collie last week for the scan and the vet went through it all with me grand but i walked out without me wallet like an eejit so can i give you the card number now and settle up, pay_bill]
    - ["Hi, y'all were so sweet when we came in for the microchip. I'd like to schedule Daisy's spay, please. There's a boy dog down the street who's been hanging around our fence, and I am just too old to be raising puppies.", neutering]
    - [so my neighbour's been coming to you for donkey's years and says you were marvellous with her insurance claim and i've just taken on my late brother's parrot so i was hoping you'd take us on as new patients he's no trouble really, register_pet]
    - ["Sorry, bear with me, the baby's just woken up. Right. We had the card through the door saying the puppy's second vaccination is due, so I'd like to get that sorted. We did his worming at home on Sunday and he took it fine.", vaccination]
    - [hello there i was at the groomer's with bella this morning and she said her coat's lovely not a flea on her but she did spot a wobbly tooth at the back and a lot of brown build up so could somebody sort that out, dental]
    - ["Good afternoon. I settled your invoice in full on the ninth, and I have the receipt in front of me, all quite in order. What I should like to know is how far along my insurance claim is, as it has been rather a while.", insurance_claim]
    - [g'day just after some worming tablets for the two dogs thanks they've been up at my dad's farm all month eating goodness knows what out in the paddock and they had their check up before they went so the weights should be right, flea_worm]
    - ["Hello, we had to cancel on you back in February when we all had the flu, and I did feel bad about it. Anyway, everyone's on their feet again, so have you got an appointment next week for the vet to look the cat over?", book_checkup]
  two:
    - [can i book his booster and pick up some wormer, vaccination, flea_worm]
    - ["I'd like to get her spayed, and microchipped as well.", neutering, microchip]
    - [are the bloods back yet and also i need more of her tablets, test_results, repeat_prescription]
    - ["Two things: I want to pay the invoice, and I need to start an insurance claim.", pay_bill, insurance_claim]
    - [i want to sign up with your surgery and get the kitten her first jabs, register_pet, vaccination]
    - ["Cancel Monday's visit, please, and then tell me what I owe.", cancel_appointment, pay_bill]
    - [we need a travel certificate for italy plus the address on his chip wants changing, pet_travel, microchip]
    - ["The dog needs his teeth scaling, and the cat's due a general check-up.", dental, book_checkup]
    - [need a refill on his meds oh and something for fleas, repeat_prescription, flea_worm]
    - ["Has my claim gone to the insurer, and have you had the biopsy back?", insurance_claim, test_results]
    - [how much to have him castrated and how much for a tooth out, neutering, dental]
    - ["Could I move Friday's appointment? Also, what papers do we need to take her to Holland?", cancel_appointment, pet_travel]
  person:
    - can i talk to the receptionist
    - "Put me through to somebody at the desk, please."
    - is there a real person there
    - "I'd sooner explain it to a human, if it's all the same to you."
    - operator
    - "I don't get on with these machines, dear."
    - get us someone with a pulse will you
    - "May I speak with the practice manager?"
    - you're not understanding me is there anybody else
    - "Could one of the nurses come to the phone?"
    - kindly connect me to some staff member
    - "Whatever happened to people answering the phone?"
    - i'll just hold till someone's free
    - "Enough of the computer. A person, now."
  no_person:
    - [the receptionist said to ring today for the blood results, test_results]
    - ["I don't need to speak to anyone, I just want to reorder his pills.", repeat_prescription]
    - [your nurse told me she's old enough to be spayed so can i book that, neutering]
    - ["Don't bother putting me through, just cancel tomorrow's appointment.", cancel_appointment]
    - [i need someone to put a chip in my puppy, microchip]
    - ["The travel agent says the dog needs a health certificate for Greece.", pet_travel]
    - [no need for a human i'm only paying my bill, pay_bill]
    - ["The manager at the kennels wants his vaccinations brought up to date.", vaccination]
    - [i spoke to a lady last week about joining and i'd like to register now, register_pet]
    - ["A person at my insurer said you have to fill in the claim form.", insurance_claim]
  urgent:
    - a van's just hit my dog outside the house
    - "Please help, she's having a fit and it won't stop!"
    - he's got into the rat poison in the shed
    - "My cat's struggling to breathe."
    - i was going to ring about his jabs but he's just collapsed on the floor
    - "Get me a vet, there's blood pouring out of her leg!"
    - the puppy's eaten a whole box of dark chocolates
    - "His belly's blown up like a drum and he keeps retching with nothing coming out."
    - she's gone all floppy and her gums are white
    - "The cat's fallen off the fourth-floor balcony and she's dragging her back legs."
    - he's got a ball stuck in his throat and his tongue's going blue
    - "She's been pushing for two hours and there's a puppy stuck halfway."
    - we were in the park and a big dog got hold of him and ripped his side open
    - "I think he's lapped up antifreeze, he's staggering all over the place."
  stranger:
    - i'd like a large pepperoni for delivery
    - "Is that the council, about the bins?"
    - when's the next train to cardiff
    - "My boiler's making a banging noise."
    - can i get a taxi from the high street
    - "I'm calling to offer your business cheaper electricity."
    - what was the score last night
    - "I want to renew my library books."
    - do you do mot tests on vans
    - "I've forgotten my online banking password."
  hello: [hello there, "Good afternoon.", hang on a tick, "Hello? Can you hear me?", oh hi, "Just a moment, dear."]
