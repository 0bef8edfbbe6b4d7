# Model-written and model-labelled.
urgent: gas_leak
examples:
  pay_rent: [Pay my rent, Make a rent payment, Can I pay by card, Set up a direct debit for rent, My rent payment won't go through, Pay this month now, Pay my service charge, rent payment]
  rent_arrears: [I'm behind with my rent, I can't afford the rent, I got an arrears letter, Set up a repayment plan, I need more time to pay, I'm struggling with money, Help with rent debt, arrears]
  heating: [My boiler is broken, I have no heating, There's no hot water, The radiators are cold, The thermostat isn't working, The furnace won't start, The boiler shows an error code, heating repair]
  plumbing: [My tap is dripping, The toilet won't flush, The sink is blocked, A pipe is leaking water, I need a plumber, The drain is clogged, Water is coming through the ceiling, plumbing repair]
  electrical: [My sockets don't work, The power keeps tripping, The lights have gone out, I need an electrician, Broken light switch, An outlet is dead, Problem with the fuse box, electrical repair]
  damp_mould: [There's mould on my wall, My flat is damp, Black mold in the bathroom, Bad condensation, The bedroom smells musty, Book a damp survey, The mould has come back, damp and mould]
  pests: [I have mice, There are rats in the garden, Cockroaches in the kitchen, We've got bed bugs, There's a wasp nest, Send pest control, I need an exterminator, infestation]
  keys_locks: [I'm locked out, I've lost my keys, My door lock is broken, I need a new fob, Change my locks, Get a spare key, My key is stuck in the lock, keys and fobs]
  antisocial_behaviour: [My neighbours are noisy, Report antisocial behaviour, A neighbour is harassing me, Loud parties every night, People are dealing drugs in the block, Youths causing trouble outside, Next door's dog barks all day, neighbour complaint]
  transfer: [Apply for a transfer, I need a bigger home, I want to swap homes, Mutual exchange, Can I downsize, Move me to a ground floor flat, Where am I on the transfer list, rehousing]
  end_tenancy: [End my tenancy, I want to give notice, I'm moving out, How much notice do I need to give, Terminate my lease, Book a move-out inspection, I'm giving up the flat, notice to quit]
  pet_permission: [Can I keep a dog, Permission for a cat, Are pets allowed, Register my pet, I want to get a puppy, What's the pet policy, Can I have a second pet, pet request]
  parking: [Apply for a parking space, I need a parking permit, Someone is in my bay, Rent a garage, Visitor parking, Change the car on my permit, I need a disabled bay, parking]
  gas_leak: [I can smell gas, Report a gas leak, The gas pipe is hissing, My carbon monoxide alarm is going off, Gas is escaping from the meter, The cooker is leaking gas, There's a gas smell in the hallway, gas emergency]
turns:
  denial:
    - ["I'm not giving notice.", null, end_tenancy]
    - [leave the locks alone, null, keys_locks]
    - ["A transfer? No thanks.", null, transfer]
    - [forget about the parking space, null, parking]
    - ["There's no need to send a plumber.", null, plumbing]
    - [i don't want to report the neighbours, null, antisocial_behaviour]
    - ["It isn't a gas leak, don't worry.", null, gas_leak]
    - [i'm not ringing to pay the rent, null, pay_rent]
    - ["I can do without the exterminator.", null, pests]
    - [we've gone off the idea of getting a dog, null, pet_permission]
    - ["This has nothing to do with the boiler.", null, heating]
    - [never mind the damp survey, null, damp_mould]
    - ["I have no use for a repayment plan.", null, rent_arrears]
    - [don't bother with the electrician, null, electrical]
    - ["Moving out is the last thing I want.", null, end_tenancy]
  contrast:
    - ["I'm not ending my tenancy, I want to swap to a bigger place.", transfer, end_tenancy]
    - [it's the radiators that are cold there's no gas leak, heating, gas_leak]
    - ["I'm not in arrears, I just want to pay this month.", pay_rent, rent_arrears]
    - [i need an electrician not a plumber, electrical, plumbing]
    - ["Forget the damp survey, there's a pipe pouring water under the sink.", plumbing, damp_mould]
    - [i'm giving my notice and no i don't want a transfer, end_tenancy, transfer]
    - ["I don't want to complain about the neighbors, I only want my own parking spot.", parking, antisocial_behaviour]
    - [send pest control i'm not asking to keep a cat, pests, pet_permission]
    - ["Leave the locks as they are, just deal with the man next door who keeps threatening me.", antisocial_behaviour, keys_locks]
    - [i'd like to talk about a plan for my debt rather than make a payment today, rent_arrears, pay_rent]
    - ["Never mind the heating, it's the black mould I'm ringing about.", damp_mould, heating]
    - [it's a door fob i need not a parking permit, keys_locks, parking]
    - ["Instead of moving us, would you just let us keep the dog here?", pet_permission, transfer]
    - [get the boiler looked at the electrics don't need touching, heating, electrical]
    - ["It's not the drains, that's gas I can smell.", gas_leak, plumbing]
  complaint:
    - ["We've had no hot water since Monday.", heating]
    - [the loo won't stop running, plumbing]
    - ["None of the kitchen outlets work.", electrical]
    - [i can't get my front door to lock, keys_locks]
    - ["The mould never goes, however much I scrub.", damp_mould]
    - [i can't get rid of these roaches, pests]
    - ["We haven't slept in a week for the shouting upstairs.", antisocial_behaviour]
    - [i haven't been able to cover the rent for two months, rent_arrears]
    - ["Your website won't take my rent.", pay_rent]
    - [i can never get into my own parking bay, parking]
    - ["There aren't enough bedrooms for us here any more.", transfer]
    - [nobody's acknowledged the notice i sent to end my lease, end_tenancy]
    - ["I've had no answer about keeping my cat.", pet_permission]
    - [the radiators don't get warm, heating]
    - ["The bath won't drain.", plumbing]
  ramble:
    - ["I'd like to pay this month's rent, please, I've got my card here. I'd have rung yesterday, only I was waiting in for your man to do the boiler, which is lovely now, and then my sister came round with her holiday photos.", pay_rent]
    - [hi so i've always paid on the first and i love the flat especially since you sorted the damp but the factory's cut us to three days and my little girl needed shoes and i'm now about six weeks behind, rent_arrears]
    - ["Hello, dear. The plumber did the tap on Tuesday, such a nice boy. But now every radiator in the place is stone cold. I'm sat here in my coat with a blanket, watching the snooker, and the budgie's looking at me funny.", heating]
    - [hey so the exterminator came and the mice are history thank you and i was cleaning up afterward to have my folks over for dinner and the kitchen sink is totally backed up so could you get it cleared, plumbing]
    - [the fuse box trips every time i put the kettle on the heating's fine because that's gas and there's no damp or anything near it and i'm trying to revise for my exams so you can imagine how much tea i need, electrical]
    - ["We transferred here in the spring and we're very happy, the neighbours are as quiet as anything. I pulled the wardrobe out at the weekend to look for an earring, and the whole wall behind it is black and furry.", damp_mould]
    - [morning the rent's gone in as usual and the new lock's grand but something's chewing through my cereal boxes and leaving droppings in the cupboard and my mother's coming over from cork on friday and she notices everything, pests]
    - ["Hiya. I'd only nipped down to put the permit in my car, and I got chatting to the lady with the new puppy. Then the wind caught my front door, and it's slammed with the keys inside, so can you get it open?", keys_locks]
    - ["The man at number twelve screams abuse at my kids whenever they go past. I've been here nine years, never missed my rent, and I've never so much as asked for a transfer, because the school's round the corner and they love it.", antisocial_behaviour]
    - [hello love the house is in good order you did the electrics last year and the boiler's new but the children have all gone now one's in canada and i'm rattling round three bedrooms so have you anything smaller i could move to, transfer]
    - ["Hi there. We were on the transfer list for ages, but we've ended up buying a little place, so this is my four weeks' notice. The rent's all up to date. It's got a shed, and my husband's more excited about that than the house.", end_tenancy]
    - [so since my wife passed it's been awful quiet here the neighbors are good as gold and the apartment's nice and warm and my daughter found this old beagle at the shelter so would i be allowed to have him, pet_permission]
    - ["Could I get a space in the car park behind our block? I've passed my test at fifty-two, fourth attempt! I meant to ask when I came in for the new door fob and paid the rent, but I didn't want to jinx it.", parking]
    - [i'd just got in from paying the rent and doing my big shop and i thought it was the drains at first but it's by the cooker and it's definitely gas and it's getting stronger while i'm stood here, gas_leak]
    - [yeah hi i cleared those arrears last year and i'm keeping it that way so there's october's rent due and can you take it now off my debit card i'm on my break and the foreman's already giving me the eye, pay_rent]
    - ["I've been in hospital, and the neighbours were marvellous, they kept my spare key and ran the heating. But my benefits stopped while I was in, and I've come home to a letter saying I owe nine hundred pounds. Could I clear it bit by bit?", rent_arrears]
    - [the boiler's flashing some code and won't fire up so can you get it going there's no smell of gas and the electric's all on i've just come off a twelve hour shift at the care home and i'd been dreaming of a bath, heating]
    - ["So your electrician was here this morning and did a great job on the hall light, and we got talking about the playoffs. After he left I went to use the bathroom, and now the toilet's filling right up to the rim.", plumbing]
    - ["Good afternoon. Since the mould was treated I've redecorated the back bedroom, a sort of primrose. The socket in there is hanging off the wall, though, so would you have it made safe? My grandson's coming to stay for half term.", electrical]
    - [right so the plumber came and said there's no leak anywhere and i keep the heating on and open the windows like the leaflet says and i'm a clean person ask anyone but the baby's room has got damp patches spreading up the wall, damp_mould]
    - [there's a wasps nest over the back door could you get rid of it i noticed when i was letting the cat out the one you gave me permission for and we've got a barbecue on sunday for my dad's seventieth, pests]
    - ["Evening. I've been away at my son's in Devon, beautiful weather, and I paid the rent before I went. The car's back in its bay and the lights are on in the lobby, but my fob just beeps red at the main door.", keys_locks]
    - [hi um the apartment's fine and the parking thing got worked out but the people above me throw parties till five and toss bottles off the balcony so can you make it stop i'm a nurse and i really need my sleep, antisocial_behaviour]
    - ["You've been good with repairs, I'll say that, the heating was mended in a day. But the twins are nine now, and the baby's in with us, and my eldest does her homework in the bath. Six of us have outgrown this two-bed flat.", transfer]
    - ["I'm leaving at the end of next month and need to wind up the lease. It's nothing you did, the noisy guy moved out and the roaches never came back. I got into grad school in Oregon, and my mom hasn't stopped crying.", end_tenancy]
    - [hiya so we had mice last winter and your man dealt with them and he was joking we should get a mouser and now my friend's cat has had kittens and the kids have seen the pictures so are we ok to have one, pet_permission]
    - ["Morning. I've no quarrel with the neighbours, and my rent includes bay fourteen. A white van's been sat in that bay for nine days, so could you get it moved? I do the flowers for the church and I've buckets to carry.", parking]
    - [hello it's only me again the one who had the leak that's all dried out lovely and i've been to the post office but they've shut for refurbishment so i've still got this week's rent here can i do it over the phone, pay_rent]
    - [i just haven't got the rent this month and next month looks no better my sister says hand in your notice and come to us but she's got four dogs and a drummer for a husband and this is my home, rent_arrears]
    - ["Hi, I'm in 4B. The water pressure's great since you did the pipes, and the outlets all work. I've got a job interview at ten, first one in months, and I ironed a shirt and everything. But there's only ice-cold water coming from the water heater.", heating]
    - [alright so the boiler had its service and passed no bother but the kitchen tap's been dripping for a week so can you fix it i'm a light sleeper and i've started counting along with it like sheep, plumbing]
    - ["I was doing my jigsaw, a thousand pieces, of Venice. I know the rent's paid and there's credit on the meter, and next door's telly is going, so it isn't the street. All my downstairs lights went pop and they've stayed off.", electrical]
    - ["I'd like the mold on my bathroom ceiling inspected, please. I mentioned it to the guy who came to change the locks, and he said to call the office. I sing in a gospel choir and I have to look after my chest.", damp_mould]
    - [so we did the mutual exchange in july and it all went smooth and the kids have made friends already and the heating's miles better than the old place but we're all waking up covered in bites and there's little brown things in the mattress seams, pests]
    - ["Hello there. My daughter's started popping in every morning, and you've kindly given her a visitor's parking pass. She'll need her own key to the flat, so could you cut one? It takes me an age to get to the door these days.", keys_locks]
    - [i don't like telling tales and you were ever so quick fixing the lock on the bin store and the landing light but there's a gang sits on our stairs every night selling stuff and spitting at people and i've stopped going to my bingo, antisocial_behaviour]
    - [can you put me down for a ground floor place my knees have had it after thirty years laying carpets the flat itself is sound no damp no bother from anyone and i'll miss the view of the cricket ground, transfer]
    - ["Well, I never thought I'd marry again at seventy-four, but there we are. He's got a bungalow by the sea. The rent's paid to the thirtieth and I've found both sets of keys, so that just leaves my tenancy, and could you bring it to an end?", end_tenancy]
    - ["Hey, so I just paid rent online, that's all set. Does my lease let me keep a rabbit? My son's class has one that needs a home, and the teacher cornered me in the parking lot and I sort of said yes.", pet_permission]
    - ["There's a hissing from the meter cupboard and the whole hall stinks of rotten eggs. I'd only gone in there to check the mouse traps your pest man left, and I'm supposed to be picking the children up from swimming at four.", gas_leak]
    - [hi so my old banger finally failed its mot and my brother's sold me his fiesta and i've kept up with the rent through all of it somehow but the permit's still got the old number plate on so could you update it, parking]
    - ["Good morning. The gas safety man came in June and found nothing amiss. Now the thermostat's stuck and the place is like a sauna day and night. My tomatoes on the windowsill have never done better, but I'm wilting.", heating]
    - [the lady upstairs is lovely never any noise and she took in my parcel only yesterday and i'd just sat down with my dinner and the quiz on and now there's water dripping through my ceiling from under her bath, plumbing]
    - ["I walk the dog last thing at night, he's on my tenancy, all above board, and we go round by the garages where I park. It's usually the best part of my day. This week I've counted five rats running in and out under our back step.", pests]
    - [hey so the toilet's been fine since your guy came and the heat's working great and i finally got a day off to watch the game but half the outlets in the living room are dead so can you get them working, electrical]
  two:
    - ["I'd like to pay my rent and report a dripping tap.", pay_rent, plumbing]
    - [the boiler's packed up and there's mould in the bedroom, heating, damp_mould]
    - ["I need a spare fob, and also a permit for my car.", keys_locks, parking]
    - [we've got mice oh and the hall light switch is broken, pests, electrical]
    - ["Two things: next door's shouting, and I want to go on the transfer list.", antisocial_behaviour, transfer]
    - [i'm giving notice and i need a plan for the back rent i owe, end_tenancy, rent_arrears]
    - ["Am I allowed a parrot, and can I rent one of the garages?", pet_permission, parking]
    - [toilet's clogged plus the breaker keeps flipping, plumbing, electrical]
    - ["First take this month's payment, then send somebody about the cold radiators.", pay_rent, heating]
    - [my back door won't lock and another thing there's ants everywhere, keys_locks, pests]
    - ["Could you look at the damp, and may I have permission for a cat?", damp_mould, pet_permission]
    - [i've fallen behind on rent and i'd also like to ask about a smaller flat, rent_arrears, transfer]
  person:
    - "Can I speak to my housing officer?"
    - put me on to somebody in the office
    - "I want the property manager, in person, on this phone."
    - a human being please
    - "Would you be so good as to fetch a member of staff?"
    - operator please love
    - "Let me talk to a live agent."
    - is there an advisor free
    - "Connect me to reception, I need a person."
    - i'll only speak to someone real
    - "All that rent, and you can't afford a receptionist?"
    - oh good the robot again my favourite
    - "Is anybody alive over there?"
    - i miss the nice lady who used to pick up
    - "I get more sense out of my kettle. Who else have you got?"
  no_person:
    - ["My housing officer said to ring and apply for a swap.", transfer]
    - [i need someone to come and unblock the toilet, plumbing]
    - ["I don't need to talk to anybody, I'm just paying my rent.", pay_rent]
    - [the person upstairs stamps and shouts all night, antisocial_behaviour]
    - ["Your engineer left an hour ago and the boiler's gone off again.", heating]
    - [don't put me through just order me a new fob, keys_locks]
    - ["The building manager told me to ask before getting a dog.", pet_permission]
    - [can you send a man out about the rats, pests]
    - ["No operator, thanks. I'm giving thirty days' notice.", end_tenancy]
    - [i spoke to an advisor in may and the mould's still here, damp_mould]
    - ["I'm too embarrassed to tell a real person, but I'm behind on the rent.", rent_arrears]
    - [the super said to call about getting a parking spot, parking]
  urgent:
    - "There's a really strong smell of gas in my kitchen."
    - i think the gas is leaking
    - "The carbon monoxide detector won't stop beeping."
    - gas is coming out of the pipe behind the stove
    - "The whole landing reeks of gas."
    - my gas meter's hissing
    - "It stinks of rotten eggs in here and I'm scared to touch the light switch."
    - we all get dizzy and sick whenever the fire's on and the flame's gone yellow
    - "My husband's put a drill through the yellow pipe and it's whooshing out."
    - the hob knob snapped off and it's pouring out unlit
    - "There are fumes coming off the furnace and I can barely keep the kids awake."
    - "I was ringing to pay the rent, and sorry it's a day late, we've had a christening, but I ought to mention there's been a smell of gas under the stairs since this morning, anyway I've got my card ready."
    - hi so i just got back from my sister's and the traffic was insane and when i opened the apartment there's this sulfur smell and a whistling behind the range and i still have groceries in the car
    - "I don't want to be a nuisance, dear, I know you're busy, but that little CO box by the boiler has been shrieking since breakfast and I've come over all headachy, so I thought I'd have a lie down."
    - the lads doing the garden have been brilliant and the fence looks great only one of them's caught the gas main with his spade and you can hear it blowing and they've all gone for their dinner
  stranger:
    - "Do you offer contents insurance?"
    - when's the next residents association meeting
    - "Can I book the community room for a birthday party?"
    - i'm a roofer how do i get on your contractor list
    - "Which broadband company is best round here?"
    - am i allowed to put up a satellite dish
    - "I'd like to order a repeat prescription."
    - what time does the film start
    - "Has the flight from Chicago landed?"
    - two chicken kormas and a naan
    - "How do you spell necessary?"
    - i want to sell my guitar
  hello: ["Hello, good morning to you.", ey up, "Just a minute, the kettle's boiling.", hi hi, "Sorry, hang on, let me sit down.", hello is that on]
