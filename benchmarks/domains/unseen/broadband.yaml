# Model-written and model-labelled.
urgent: safety_hazard
examples:
  no_connection: [My internet is down, I can't get online, There's a red light on the router, Is there an outage, The connection keeps dropping, no internet, Broadband has stopped working, We've been offline all day, Report a broadband fault]
  slow_speed: [My internet is slow, Everything keeps buffering, I'm not getting the speed I pay for, Downloads take forever, Run a speed test, slow broadband, Terrible lag in games, It slows down in the evening, Upload speed is poor]
  wifi_password: [What's my wifi password, Change the wifi password, I forgot the network key, Rename my network, Where do I find the wireless key, wifi code, Reset the wifi passphrase, It says wrong wifi password, Set a guest network password]
  pay_bill: [Pay my bill, Make a payment, I want to pay by card, Clear my arrears, Set up a direct debit, pay balance, My payment was declined, I missed a payment, Settle my account]
  bill_query: [Why has my bill gone up, Explain this charge, I've been overcharged, You billed me twice, My discount is missing, billing query, My bill is wrong, What is this extra fee, I want a breakdown of my bill]
  upgrade_package: [Upgrade my broadband, I want a faster package, Can I get full fibre, Move me to the gigabit plan, What better deals do you have, upgrade, Change my package, Go up a tier, Switch me to fibre]
  cancel_service: [Cancel my broadband, I want to leave, I'm switching to another provider, End my contract, Close the account, cancellation, What's the exit fee, Give my thirty days notice, Disconnect my service]
  moving_home: [I'm moving house, Take my broadband to my new address, Home move, Change my address, We're relocating next month, Transfer the service to my new flat, Can I keep my broadband when I move, moving, I've got a moving date]
  engineer_visit: [When is the engineer coming, Rebook my engineer, The technician didn't turn up, Change my installation date, Cancel the engineer visit, engineer appointment, What's my time slot, Confirm my install, Track my technician]
  return_equipment: [Return my router, Send me a returns bag, Where do I send the old box, I need a returns label, Did you get my router back, equipment return, Can you collect the old kit, Do I have to give the hub back, Drop off my old modem]
  tv_service: [My TV box is frozen, Channels are missing, Add the sports channels, The remote isn't working, My recordings have gone, TV help, The picture is breaking up, Add movies to my TV, Error code on the set-top box]
  landline: [My home phone is dead, No dial tone, The phone line is crackly, Set up voicemail, Block nuisance calls, landline, I can't receive calls, Turn on caller display, Change my home phone number]
  email_help: [I can't get into my email, Reset my email password, My emails aren't sending, Set up email on my tablet, My mailbox is full, webmail, I'm getting lots of spam, My emails have disappeared, Create another email address]
  safety_hazard: [My router is smoking, There's a cable down across the road, Sparks are coming from the box, I got an electric shock, A telegraph pole has fallen, There's a burning smell, Exposed wires at the street cabinet, Report a safety hazard, The equipment is on fire]
turns:
  denial:
    - [i'm not looking to cancel, null, cancel_service]
    - ["I don't want a faster package, thank you.", null, upgrade_package]
    - [we're not moving anywhere, null, moving_home]
    - ["It's not about the landline.", null, landline]
    - [i ain't ringing to make a payment, null, pay_bill]
    - ["Please don't change the wifi password.", null, wifi_password]
    - [no the internet isn't down, null, no_connection]
    - ["I have no wish to add any TV channels.", null, tv_service]
    - [don't rebook the engineer, null, engineer_visit]
    - ["I'm no' querying the bill.", null, bill_query]
    - [there's no need to send a returns bag, null, return_equipment]
    - ["This has got nothing to do with my email.", null, email_help]
  contrast:
    - [it's not down it's just really really slow, slow_speed, no_connection]
    - ["I want to take it to the new house, I don't want to cancel.", moving_home, cancel_service]
    - [i'm not paying today i want to know what this twelve quid is for, bill_query, pay_bill]
    - ["It's my email password I need, not the wifi one.", email_help, wifi_password]
    - [i don't want an upgrade i want out of the contract, cancel_service, upgrade_package]
    - ["The house phone's the trouble, not the television.", landline, tv_service]
    - [not disputing the bill mate just wanna pay it, pay_bill, bill_query]
    - ["Rather than leave, I'd like to go onto full fibre.", upgrade_package, cancel_service]
    - [i need a label to post the old hub back i'm not calling about the engineer, return_equipment, engineer_visit]
    - ["I am not complaining of the speed, I am asking what time the technician will come.", engineer_visit, slow_speed]
    - [the tv box has frozen it's not the internet that's off, tv_service, no_connection]
    - ["It's not a safety issue, we've simply lost our broadband connection.", no_connection, safety_hazard]
  complaint:
    - [nothing in the house will connect to the internet, no_connection]
    - ["We're not getting anywhere near a hundred meg.", slow_speed]
    - [your engineer never showed, engineer_visit]
    - ["I can't hear a dialling tone when I pick up.", landline]
    - [i haven't had an email come through since tuesday, email_help]
    - ["The sports channels won't come on.", tv_service]
    - [this month's bill doesn't add up, bill_query]
    - ["The returns packaging hasn't come.", return_equipment]
    - [the wifi key on the sticker doesn't work, wifi_password]
    - ["Your website won't take my card when I try to pay.", pay_bill]
    - [we've had nae broadband since last night, no_connection]
    - ["I never got the discount I was promised.", bill_query]
    - [i don't want to stay with your company any longer, cancel_service]
    - ["I can't watch a single video without it stopping to load.", slow_speed]
    - [the site won't let me book my house move, moving_home]
  ramble:
    - ["Hello, we moved house in the spring and you transferred everything over without a hitch, I was quite impressed. But I came down this morning to start work and there's no internet at all, so could you get it going again, please?", no_connection]
    - [hiya so i upgraded a couple of months ago and the lad on the phone was lovely and it's all working great but i've just opened the bill and it's nineteen pound more than he said so can you tell me why, bill_query]
    - ["I'd like to pay what's owing, please. I've been in hospital having my knee done and the post has just piled up on the mat. Thank heavens for the television, that's all I can say, it's kept me sane since I got home.", pay_bill]
    - [oh hello dear my granddaughter's come to stay for half term and she's brought her tablet thing the engineer did write it on a bit of paper when he came but that's long gone so could you tell me the code for the wifi, wifi_password]
    - ["Hi, so, good news, after eight months of solicitors we've finally exchanged contracts. I need the broadband shifted to the new place on the twentieth. We've been really happy with the speed, so I'd like to keep everything as it is.", moving_home]
    - [right i've been with you nine years and i've sat through three price rises and two outages and said nothing and now a new firm's dug up our street and they're half the price so i'm giving you my notice, cancel_service]
    - ["Good afternoon. My late mother's account was closed last month, and your colleague was very kind about it. We're clearing the bungalow now and have come across the router and some cables. How do I get them back to you?", return_equipment]
    - [yo so i pay my bill on time every month yeah and i'm trying to game with my mates in the evening and it's crawling like two meg or something can you look at why it's so slow it's doing my head in, slow_speed]
    - ["Hello, I placed the order for fibre last week and got the confirmation email, all fine. However, my manager has now put me on shift that Thursday, so can the engineer come on Saturday instead? There is nobody else at home.", engineer_visit]
    - [morning we've got the whole family coming round on sunday for me dad's seventieth and he's football daft the internet's been grand by the way no complaints so i'd like to put the sports channels on the telly, tv_service]
    - ["Yes, hello, I'm ringing from my neighbour's mobile. My home phone has the most dreadful crackle on it and I'd like it seen to. My sister rings from Adelaide every Sunday, she won't do email, and I could barely make out a word.", landline]
    - [hi there i'm secretary of the bowls club and i do the fixtures every month the broadband's fine i can get the news and everything but my messages are all just sitting in the outbox so i need help getting my email to send, email_help]
    - ["Hey, so we nearly cancelled last year, but I'm glad we stuck with you. My wife's started working from home and the twins have got consoles now, so I figure it's time. What would it cost to go up to your top plan?", upgrade_package]
    - [good evening actually i have been trying since afternoon only i have switched the router off and on three times and checked all the wires the landline is working but internet is totally gone please restore it my son has online class, no_connection]
    - ["Could you explain a thirty-five pound charge on my statement? I sent the old router back in June, I've still got the Post Office receipt, and I'm normally very careful with these things, being on a pension, so it rather jumped out at me.", bill_query]
    - [hello yeah i rang last week about the bill being high and the girl explained it all and fair enough it was my lad buying films so i've been paid today and i'll get it cleared now on my debit card, pay_bill]
    - ["Hi, bit of an awkward one. My lodger moved out last month, not on the best of terms, and he's only gone next door, and I reckon he's still using my connection. I'd like to set a new password on the wifi, please.", wifi_password]
    - [hello my landlord is selling the flat so we must go end of the month we found other place only two streets away and i want to bring my internet to this new address the bills are all paid up, moving_home]
    - ["I want to close my account, please. It's nothing you've done, the engineer who came in the winter was a gem, but I'm going to live on a narrowboat, of all things, and there's nowhere to plug you in on a canal.", cancel_service]
    - [hiya the upgrade went in on monday and the new hub's brilliant dead fast but now i've got the old one sat on the kitchen table and the wife's on at me so can you send us a bag to post it back, return_equipment]
    - ["Hi, I teach piano over video, have done since lockdown, and we moved up to your dearer package specially for it. This past fortnight the speed has dropped right off, so I'd like that investigated. My poor pupils keep getting ahead of me.", slow_speed]
    - [howya i reported the broadband fault on friday and they booked a fella to come out today and i've taken the day off for it so i'm just wondering what time he'll be here because i've to collect the kids at three, engineer_visit]
    - ["Evening. I'd just sat down with my tea, been on the phone to my daughter for an hour about her house move, and I went to put my programme on and every recording on the TV box has vanished. Can you get them back?", tv_service]
    - [hi i'm calling for my dad he's eighty eight and he's got your tv and phone bundle he keeps getting these sales people ringing the house at all hours and it upsets him so can you put a call blocker on his line, landline]
    - ["Hi, I saw your vans putting new cable in along our road, and my neighbour's had it done and won't stop going on about it. Our bill's reasonable and it all works, but I fancy moving up to the full fibre myself.", upgrade_package]
  two:
    - [the internet's off and the house phone's dead too, no_connection, landline]
    - ["I'd like to pay this month's bill and ask about a faster plan.", pay_bill, upgrade_package]
    - [i want to cancel and i need to know where to send the router, cancel_service, return_equipment]
    - ["We're moving on the fifth, and I'd also like to add the film channels.", moving_home, tv_service]
    - [it's dead slow and on top of that you've charged me too much, slow_speed, bill_query]
    - ["I need the wifi password, and my email's locked as well.", wifi_password, email_help]
    - [what time's the engineer due and can i pay my balance while i'm on, engineer_visit, pay_bill]
    - ["Two things. The remote's packed up, and there's a charge I don't recognise.", tv_service, bill_query]
    - [can you put voicemail on my landline oh and send a label for the old modem, landline, return_equipment]
    - ["First, my webmail won't open. Second, I need to change the day the technician comes.", email_help, engineer_visit]
    - [need to move my service to a new apartment and bump it up to gigabit, moving_home, upgrade_package]
    - ["Could you check why the speed's so poor, and also change my wireless key?", slow_speed, wifi_password]
  person:
    - customer service agent please
    - "Let me talk to somebody who works there."
    - human
    - "I've been round this menu three times. Is there anyone alive in that building?"
    - gonnae put me through to a real person
    - "I wish to speak to a manager."
    - i'm not doing this with a machine
    - "Can I get a live rep, please?"
    - any chance of someone who isn't a computer
    - "I'm too old for all this, I need somebody to talk to me properly."
    - pass me to the call centre
    - "I was talking to one of your team and got cut off. Can I have her back?"
    - i'll wait in the queue for an adviser
    - "Please, is possible to speak with a person?"
  no_person:
    - [your adviser said i'd be sent a bag to return the hub, return_equipment]
    - ["I don't need an agent, I just want to pay.", pay_bill]
    - [i need somebody to get my internet back on, no_connection]
    - ["The letting agent has given us the keys, so I need the broadband moved over.", moving_home]
    - [don't put me through to anyone just cancel my contract, cancel_service]
    - ["Whenever I speak to someone on the house phone, there's a loud buzzing.", landline]
    - [my manager says my connection's too slow for video calls, slow_speed]
    - ["A rep came to the door about full fibre and I'd like to take it.", upgrade_package]
    - [happy to do it without a human what's the password for my wifi, wifi_password]
    - ["The person I spoke to quoted thirty pounds and I've been billed fifty.", bill_query]
  urgent:
    - there's smoke coming out the back of the hub
    - "One of your cables has come down and it's lying right across the street."
    - the socket your man put in is sparking
    - "My wife just got a shock off the router."
    - i was going to pay my bill but i can smell burning from the tv box
    - "Get me someone now, your pole has fallen onto a car!"
    - the green cabinet's hanging open with bare wires and kids are playing in it
    - "The plug's melted and there's a black scorch mark going up the wall."
    - your technician's come off his ladder and he's not moving
    - "Your crew have left a deep hole in the pavement with no barrier, and someone's going to fall in."
    - the battery thing on the wall has swollen up and it's hissing and too hot to touch
    - "Your lads have drilled through a pipe and the whole hallway stinks of gas."
    - there's a line drooping over the cycle path at neck height it'll take someone's head off
    - "That wooden post of yours has split at the bottom and it's swaying over the school playground."
  stranger:
    - can i book a haircut for saturday
    - "Is that the doctor's surgery?"
    - my car won't start
    - "I'd like to order some flowers for a funeral."
    - what time's the last bus into town
    - "Do you sell garden compost?"
    - i need to renew my passport
    - "What's the capital of Peru?"
    - one chicken korma and two naan please
    - "My cat needs her injections."
  hello: [hi hello, "Good evening.", hold on a mo, "Hello, is it my turn to speak?", alright, "Two seconds, let me turn the radio down."]
