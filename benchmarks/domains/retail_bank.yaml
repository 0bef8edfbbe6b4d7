# Model-written and model-labelled.
urgent: fraud
examples:
  check_balance: [Check my balance, How much is in my account, What are my available funds, Balance please, How much money have I got, Tell me my savings balance, What's left in checking, balance enquiry]
  replace_card: [I need a new card, My card is damaged, I've lost my debit card, My card has expired, Send a replacement card, My new card hasn't arrived, The cash machine kept my card, card replacement]
  pin_help: [I've forgotten my PIN, Send a PIN reminder, Change my PIN, My PIN is blocked, I need a new PIN number, Unlock my PIN, I entered the wrong PIN three times, PIN reset]
  travel_money: [Order foreign currency, I need some euros, Buy travel money, What's your exchange rate, Can I get cash for my holiday, Sell back leftover currency, My currency order is late, foreign exchange]
  make_transfer: [Transfer some money, Send money to a friend, Move money into savings, Make a bank transfer, I need to wire funds, Pay someone new, My transfer didn't go through, send a payment]
  direct_debit: [Cancel a direct debit, Set up a standing order, Change my direct debit date, Stop an automatic payment, My direct debit bounced, List my regular payments, Set up autopay, recurring payments]
  overdraft: [Arrange an overdraft, Increase my overdraft, What's my overdraft limit, I've been charged an overdraft fee, I'm going to go overdrawn, Reduce my overdraft, Add overdraft protection, overdraft charges]
  personal_loan: [Apply for a loan, I want to borrow some money, What are your loan rates, Pay off my loan early, Can I get a car loan, Top up my loan, Loan settlement figure, personal loan]
  mortgage: [Apply for a mortgage, My fixed rate is ending, I want to remortgage, Overpay my mortgage, I'm buying my first home, Refinance my house, Book a mortgage appointment, mortgage rates]
  online_banking: [I can't log in, Reset my password, The app isn't working, I'm locked out of online banking, Register for internet banking, I forgot my username, Set up the app on a new phone, login help]
  statement: [Send me a statement, I need three months of statements, My statement hasn't come, Copy of my transaction history, Switch to paper statements, Go paperless, Reprint an old statement, bank statement]
  change_address: [Change my address, I've moved house, Update my home address, You have the wrong address for me, My post goes to my old place, New mailing address, Correct my postcode, address update]
  close_account: [Close my account, I'm leaving the bank, Shut my savings account, I'm switching to another bank, How do I close an account, Cancel my checking account, I want to stop banking with you, account closure]
  fraud: [Report fraud, I've been scammed, Someone has used my card, There are payments I didn't make, My card was stolen, My account has been hacked, I gave my details to a fake caller, Money has been stolen from my account]
turns:
  denial:
    - ["Whatever you do, don't close the account.", null, close_account]
    - [leave my overdraft alone, null, overdraft]
    - ["A loan? No thanks.", null, personal_loan]
    - [forget about the euros, null, travel_money]
    - ["I'm not ringing about the mortgage, dear.", null, mortgage]
    - [no need for another card, null, replace_card]
    - ["You can skip the balance.", null, check_balance]
    - [i never asked for a statement, null, statement]
    - ["Hands off my direct debits, please.", null, direct_debit]
    - [scratch that transfer idea, null, make_transfer]
    - ["This isn't a fraud thing.", null, fraud]
    - [i'd rather you didn't change the address, null, change_address]
    - ["I have zero interest in signing up for online banking.", null, online_banking]
    - [never mind the pin reminder, null, pin_help]
    - ["The last thing I need is a loan.", null, personal_loan]
  contrast:
    - ["I don't need a new card, I just can't remember the PIN.", pin_help, replace_card]
    - [it's an overdraft i'm after not a loan, overdraft, personal_loan]
    - ["Forget the balance, post me a full statement.", statement, check_balance]
    - [just stop the gym direct debit don't close the whole account, direct_debit, close_account]
    - ["Nobody's stolen anything, my card has simply snapped.", replace_card, fraud]
    - [send two hundred to my sister today rather than setting up a standing order, make_transfer, direct_debit]
    - ["Leave the mortgage as it is, I'm after a small loan for a van.", personal_loan, mortgage]
    - [i need my app password reset it's nothing to do with the pin, online_banking, pin_help]
    - ["I'm not leaving you, I've only got a new address to give you.", change_address, close_account]
    - [tell me what's in there but don't move any money, check_balance, make_transfer]
    - ["Instead of wiring it, I'll take the money in pesos for my trip.", travel_money, make_transfer]
    - [shut the account please and no i don't want an overdraft, close_account, overdraft]
    - ["No thanks to the personal loan, but I would like a mortgage quote.", mortgage, personal_loan]
    - [i want it on a printed statement i'm not interested in internet banking, statement, online_banking]
    - ["Never mind the euros, somebody's been spending on my card!", fraud, travel_money]
  complaint:
    - ["I can't get past the sign-in screen.", online_banking]
    - [the replacement card never showed up, replace_card]
    - ["I haven't had a statement since February.", statement]
    - [i can't for the life of me remember my pin, pin_help]
    - ["The money I sent my nephew never reached him.", make_transfer]
    - [my standing order didn't go out on the first, direct_debit]
    - ["I've no idea how much I've got left.", check_balance]
    - [you still haven't got my new address right, change_address]
    - ["No sign of the euros I ordered.", travel_money]
    - [my overdraft isn't big enough to cover this week, overdraft]
    - ["We can't afford the mortgage at this new rate.", mortgage]
    - [nobody's got back to me on my loan application, personal_loan]
    - ["That old account still hasn't been shut, and I asked in May.", close_account]
    - [i never bought any of this stuff on my card, fraud]
    - ["The chip on my card won't read any more.", replace_card]
  ramble:
    - ["Could you tell me what I've got in my current account, please? The mortgage went out on Monday as it should, and my daughter normally looks on the app for me, but she's off walking in the Lakes with that new boyfriend of hers.", check_balance]
    - [hiya so we got back from tenerife on sunday lovely time the euros you did for us lasted just right and i was unpacking and left my purse on the floor and the puppy has chewed my debit card clean in half, replace_card]
    - ["Good morning. The new card came Tuesday, very smart, thank you. It's the four digits I tap in at the till that have gone clean out of my head. I'm eighty-three, you know, and I can still recite every poem I learned at school.", pin_help]
    - [hey so i checked my balance this morning and it's all good payday came early for once anyhow my gym closed down and there's still an automatic payment going to them every month so could you stop it, direct_debit]
    - [i need to send six hundred pounds to my builder today he's done a cracking job on the kitchen which is what we took the loan out for last spring and he even fixed the gate for nothing bless him, make_transfer]
    - ["So we're finally buying a place, and the mortgage is all approved, that part was painless. My husband's already picking out paint. The attorney just called, though, and she needs my last three bank statements, so can you mail them to me?", statement]
    - [alright mate sorry i'm on the bus i did a transfer on friday no bother at all but since the update the app just throws me out whenever i sign in and my flatmate with the same phone thinks it's hilarious, online_banking]
    - ["My brother-in-law, who knows everything, says I should get a loan, and my mother says to dip into savings. It's only for two weeks until the school pays me, though, so what I'd like is another three hundred on the overdraft.", overdraft]
    - ["I'd like to order five hundred euros for collection on Friday. It's my niece's wedding in Sorrento, and although my card worked perfectly well there last time and I know my PIN, the little guesthouse is run by a rather old-fashioned couple.", travel_money]
    - [yeah hi we paid off the car loan in june which felt great and the mortgage is ticking along and with the baby coming we finally took the plunge last weekend so the address you have on file for us is out of date, change_address]
    - ["Hello, love. I've cancelled all the direct debits myself and had the final statement, so there's just the empty account sitting there, and could you shut it for me? No hard feelings, it's only that the building society is next door to my hairdresser.", close_account]
    - [so my truck finally died on the interstate two hundred thousand miles can't complain and i've never once been overdrawn with you guys and my direct debits always clear so i was hoping to borrow about twelve grand for another one, personal_loan]
    - ["Our fixed rate on the house runs out in March and the repayments are about to jump. I spotted it while I was going through the statements on Sunday, it being too wet for golf, and my wife had just finished ordering her holiday dollars.", mortgage]
    - [i was only on the app to look at my balance while the kettle boiled and the rent transfer had gone fine and then i scroll down and there's four payments to some casino in malta that are nothing to do with me, fraud]
    - [hi there my son set me up with the online banking at christmas and it's marvellous but i do like a paper statement and they've stopped coming so could you start them again i keep them all in a shoebox under the stairs, statement]
    - ["Hi, sorry, that's the dog, he hates the mailman. I changed my address with you last month and everything's been coming through fine. The thing is, my debit card has a big crack right across the chip, so could you swap it?", replace_card]
    - [my pin has locked itself after three goes at the petrol station which was mortifying with a queue behind me there's plenty in the account i'd looked at the balance that morning and the card itself is practically brand new, pin_help]
    - ["Well, the lady at the branch was telling me all about standing orders, and I'm sure they're very clever. But my granddaughter only turns twenty-one the once, so I'd just like a hundred pounds sent over to her account today.", make_transfer]
    - ["Hey, how's your day going? My paycheck hit and I sent my roommate her half already, so I just need to know what's left in checking, because I'm standing in a store staring at a really nice pair of boots.", check_balance]
    - [morning i had that fraud scare back in the spring and your lot were brilliant new card in two days all sorted since then touch wood but today i see the standing order to my landlord has bounced and he's not best pleased, direct_debit]
    - [my internet banking password is locked can you sort it out i only went on to have a nosey at the mortgage rates for my sister and the cat walked right across the keyboard she does it every time i sit down, online_banking]
    - ["I've been with you since college, through two mortgages and more debit cards than I can count, and I've never made a fuss. But I went four dollars under for one single afternoon, and I've been hit with a thirty-five dollar overdraft fee.", overdraft]
    - [so i've just wired the deposit to the tour company that all went through and now i'm after about eighty thousand yen in cash it's my first time in japan and i've been doing the language lessons every night on the train, travel_money]
    - ["Good afternoon. My wife and I have given up the bungalow and gone to live nearer the grandchildren. The pension comes in as usual, and the direct debits are all in order. You've still got us down at the old address, so would you update it?", change_address]
    - ["I want to close my checking account. You've been fine, honestly, the app's great and you were decent about the overdraft when I was a student, but I've taken a job in New Zealand and I doubt I'll be coming back.", close_account]
    - [hello yes my aunt left me a bit of money god rest her and my friend reckons i should put it on the mortgage or go on a cruise but there's two years left on my personal loan and i'd like to clear it, personal_loan]
    - ["Right, so we've been renting for nine years, and we cleared the overdraft in January. We'd like to find out what you'd lend us to buy a two-bed terrace. We saw one on Saturday with a pear tree, and I've not stopped thinking about it.", mortgage]
    - [um hi so i'm applying for a visa which is a whole nightmare and i read them my balance off the app but apparently that's not good enough and they want six months of transactions printed on the bank's own paper, statement]
    - [my debit card ran out at the end of last month and nothing has come in its place you've got the right address because the statements turn up like clockwork and our postman's a lovely lad out in shorts in all weathers, replace_card]
    - ["Okay, so, I got divorced, which is fine, we're friendly. We closed the joint account and I kept the house and the mortgage. I just realized the PIN on my card is still our anniversary, so can I change that?", pin_help]
    - [evening sorry i'm eating my tea the balance looks healthy enough and the login's fine but the three hundred i sent my brother on monday still hasn't landed with him and he keeps texting me pictures of his empty fridge, make_transfer]
    - ["I've been in hospital for three weeks with my hip, and the food was dreadful. My neighbour kept my card safe, and I gather the direct debits looked after themselves. Before I do a big shop, how much have I actually got?", check_balance]
    - ["The direct debit for my car insurance goes out on the first, and could you shift it to the fifteenth? I've started a new job at the garden centre and they pay mid-month. The overdraft covered it last time, so no harm done.", direct_debit]
    - [so i dropped my phone in the lake fishing with my grandson and i thought my card went in too but that was in the truck the whole time and now on this new phone the banking app keeps saying device not recognized, online_banking]
    - ["Hi. Now that the loan's paid off I'm trying to be sensible, so that two thousand pound overdraft, could you bring it down to five hundred? I've been listening to one of those money podcasts at the gym and it's really got to me.", overdraft]
    - [hello we fly on saturday and the kids are bouncing off the walls i've moved the spending money over from savings and my new card's here but the euros i ordered ten days ago are still nowhere to be seen, travel_money]
    - [all my letters from you are going to my old flat the girl who lives there now is very sweet and brought round my pin reminder on her bike so i've got that but she's off to university in the autumn, change_address]
    - ["I was clearing out the den, my wife's been after me for years, and I found a statement for a savings account I opened in the nineties. I've already transferred the eleven dollars out. It's just an empty account now, so go ahead and get rid of it.", close_account]
    - [hiya my daughter's getting married next june and our mortgage is nearly done thank goodness so what rate would you do on a five thousand pound loan she wants a marquee and a band and some sort of pizza van, personal_loan]
    - ["Yes, hello. A colleague at work was saying he'd got a very good deal on a car loan from you, and that set me thinking over lunch. We've no need of a car, but I should like to start paying extra off the mortgage each month.", mortgage]
    - ["Somebody's been taking cash out of my account in a city I've never set foot in. I only noticed because I was going through the statement for my taxes, with the ball game on, and ticking off the mortgage payments one by one.", fraud]
    - [so i went into town for the market and i put my pin in right first time and it showed me my balance and then the machine made a funny noise and swallowed my card and the man behind me just tutted, replace_card]
    - ["Hi, it's been a morning, the school bus never came. Anyway, I have nine hundred sitting in savings, and can you move it over to checking? The mortgage autopay comes out tomorrow like always, and I like to stay ahead of things.", make_transfer]
    - [hello dear i had a text saying my statement was ready and another one all about how to spot scams which was very interesting i read it out at lunch club but all i'm ringing for is to hear today's balance, check_balance]
    - ["I run a little bakery, so I'm up at four and never get to the branch. The transfers to my suppliers are going through nicely, and the overdraft has been a godsend. But my accountant's going spare, because April's statement has two pages missing.", statement]
  two:
    - ["What's my balance, and can you send fifty to my son?", check_balance, make_transfer]
    - [my card's snapped and i've forgotten my app password too, replace_card, online_banking]
    - ["I've a new address to give you, and I'll need last month's statement.", change_address, statement]
    - [cancel the netflix direct debit oh and put my overdraft up a bit, direct_debit, overdraft]
    - ["Two things: some dollars for my holiday, and a reminder of my PIN.", travel_money, pin_help]
    - [i wanna ask about refinancing the house and also about a loan for a boat, mortgage, personal_loan]
    - ["First wire my savings to my wife, then close the account.", make_transfer, close_account]
    - [the app won't let me in and while i'm on can i order some euros, online_banking, travel_money]
    - ["Could I have a replacement card, and would you tell me how much is in there?", replace_card, check_balance]
    - [need a standing order for the rent plus my address has changed, direct_debit, change_address]
    - ["I'd like to query an overdraft fee. Separately, our mortgage deal is nearly up.", overdraft, mortgage]
    - [unblock my pin and after that i'd like a figure for settling my loan, pin_help, personal_loan]
  person:
    - "Could I speak with a member of staff, please?"
    - get me a banker on the line
    - "Operator!"
    - put us through to a real person pal
    - "I'd like the branch manager, if you'd be so kind."
    - live rep please
    - "Can somebody from your team take this call?"
    - i need to talk this through with an actual human
    - "Hand me over to an adviser."
    - customer service agent now
    - "Does anyone with a pulse still work at this bank?"
    - oh lovely another machine just what i was hoping for
    - "I don't suppose you've got a grown-up there with you?"
    - i remember when people used to answer the phone
    - "I'll just wait here until someone who breathes picks up."
  no_person:
    - ["The cashier said I should ring for a new card.", replace_card]
    - [don't put me through to anyone just read me my balance, check_balance]
    - ["I need to pay a person I've never paid before.", make_transfer]
    - [your adviser told me i could get a bigger overdraft, overdraft]
    - ["No agent needed, I only want a copy of June's statement.", statement]
    - [my travel agent says i should order some turkish lira, travel_money]
    - ["I spoke to somebody yesterday and I'm still locked out of the app.", online_banking]
    - [i'd rather not talk to a human just shut my account, close_account]
    - ["My manager at work recommended your mortgages, so what are the rates?", mortgage]
    - [can someone post me a pin reminder, pin_help]
    - ["I'm happy with the robot, thanks. Stop my magazine direct debit.", direct_debit]
    - [the rep last week typed my address in wrong, change_address]
  urgent:
    - "I think I've fallen for a scam."
    - someone's been using my debit card in london
    - "There's a charge on here I definitely never made."
    - my wallet got stolen with my cards in it
    - "Hackers have got into my online account."
    - fraud department quick
    - "A nice young man had me move everything to a safe account and now he won't answer."
    - my savings were there last night and now it says zero
    - "I clicked a link about a parcel and typed in the code you texted me."
    - there's a guy controlling my laptop and he's got my bank page open
    - "A courier came for Mum's card and said the police had sent him."
    - "I was ringing about some euros for our trip, we're off to Crete on the ninth, but I've just seen two thousand pounds has gone to a name I've never heard of, and I haven't even packed yet."
    - hi sorry i'm at work so i have to be quiet i got a letter welcoming me to a loan that i never applied for so somebody out there is pretending to be me and my break ends in five minutes
    - "It's probably nothing, and my wife says I fuss, but a fellow rang during the snooker saying he was from the bank and I read him the numbers off my card, and then we had our tea."
    - so i've been chatting to this man online for months he works on an oil rig and i've sent him nine thousand and my daughter has just shown me his photos belong to somebody else and i feel so silly
  stranger:
    - "Can I rent a safe deposit box?"
    - do you sell pet insurance
    - "What time does the high street branch open on Saturday?"
    - i'd like to buy some shares
    - "How do I register a power of attorney for my father?"
    - are you hiring tellers right now
    - "I'd like a taxi to the station."
    - large pepperoni and a garlic bread please
    - "Is the vet in this afternoon?"
    - my boiler's making a banging noise
    - "Who's playing in the cup final?"
    - i need to book an eye test
  hello: ["Good afternoon to you.", hiya you alright, "Hang on, let me find my glasses.", hey there, "Hello? Can you hear me?", just a sec]
