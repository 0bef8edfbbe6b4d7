# Model-written and model-labelled.
urgent: fraud
examples:
  track_order: [Where is my order, Track my parcel, My package hasn't arrived, Has it shipped yet, My delivery is late, It says delivered but it's not here, Give me the tracking number, order status]
  cancel_order: [Cancel my order, I ordered by mistake, Stop it before it ships, Cancel one item, I placed the same order twice, Withdraw my order, Call off my purchase, order cancellation]
  change_delivery: [Change my delivery address, Deliver on a different day, Send it to my work instead, Reschedule my delivery, Leave it with a neighbour, I put the wrong shipping address, Redirect my parcel, change delivery slot]
  return_item: [Return an item, I want to send this back, I need a returns label, It doesn't fit, Exchange for another size, What's your returns policy, Book a return collection, returns]
  refund_status: [Where is my refund, I haven't had my money back, How long do refunds take, My refund is short, Has my refund been processed, Chase a refund, Still waiting to be refunded, refund status]
  damaged_item: [It arrived broken, My item is damaged, The product is faulty, It has stopped working, The box was crushed, The screen is cracked, Claim on the warranty, defective item]
  stock_check: [Is this in stock, When will it be back in stock, Do you have it in blue, It says sold out, Tell me when it's available, Have you got any left, Are you getting more in, availability]
  payment_problem: [My card was declined, My payment won't go through, I was charged twice, Update my payment card, Checkout gives a payment error, You charged the wrong amount, PayPal isn't working, payment failed]
  promo_code: [My discount code doesn't work, Apply a promo code, I forgot to use my coupon, Do you have any offers, Student discount, My code has expired, Where do I enter the coupon, promotions]
  gift_card: [Buy a gift card, Check my gift card balance, My gift card won't redeem, I lost my gift card, Send an e-gift card, When does my gift certificate expire, Top up a gift card, gift cards]
  account_login: [I can't log in, Reset my password, My account is locked, I forgot my login email, The reset link doesn't work, I'm not getting the sign-in code, Help signing in, login problem]
  membership: [Join the premium membership, Cancel my membership, When does my subscription renew, What do members get, Pause my subscription, Start a free trial, Switch to the annual plan, membership fee]
  invoice: [Send me an invoice, I need a VAT receipt, Copy of my receipt, Proof of purchase, Put my company name on the invoice, The invoice is wrong, Email my receipt again, tax invoice]
  fraud: [My account has been hacked, Someone ordered things in my name, Report fraud, There are orders I didn't place, I've been scammed, Someone used my card on your site, I gave my password to a fake caller, unauthorised purchases]
turns:
  denial:
    - ["Don't you dare cancel my order.", null, cancel_order]
    - [leave the delivery date alone, null, change_delivery]
    - ["Premium membership? No thanks.", null, membership]
    - [forget about the returns label, null, return_item]
    - ["I'm not chasing a refund.", null, refund_status]
    - [no need to send an invoice, null, invoice]
    - ["You can keep your discount codes.", null, promo_code]
    - [i don't want a gift card, null, gift_card]
    - ["Nothing's damaged, it isn't that.", null, damaged_item]
    - [skip the password reset, null, account_login]
    - ["I didn't ring up to track a parcel.", null, track_order]
    - [don't bother checking the stock, null, stock_check]
    - ["I'm not reporting fraud or anything.", null, fraud]
    - [it's nothing to do with a payment, null, payment_problem]
    - ["I've decided against sending it back.", null, return_item]
  contrast:
    - ["I don't want to cancel, I just want to know where it's got to.", track_order, cancel_order]
    - [i'd like to send it back it's not damaged or anything, return_item, damaged_item]
    - ["Forget rescheduling, cancel the order.", cancel_order, change_delivery]
    - [it's my refund i'm chasing not a parcel, refund_status, track_order]
    - ["I haven't been hacked, I've only forgotten my password.", account_login, fraud]
    - [end my membership but leave my order alone, membership, cancel_order]
    - ["It's not a promo code, it's a gift card I'm trying to use.", gift_card, promo_code]
    - [i just need the receipt i'm not returning anything, invoice, return_item]
    - ["No thanks to the membership, but is there a coupon I could use?", promo_code, membership]
    - [have it sent to my mum's rather than cancelling it, change_delivery, cancel_order]
    - ["Never mind the invoice, you've taken the payment twice.", payment_problem, invoice]
    - [tell me if the green one's available i don't need tracking on anything, stock_check, track_order]
    - ["I'm not asking about a refund, I'm telling you the lamp came smashed.", damaged_item, refund_status]
    - [my card keeps getting declined there's no problem logging in, payment_problem, account_login]
    - ["Instead of a gift card, could you see if you have the actual watch in stock?", stock_check, gift_card]
  complaint:
    - ["My parcel never turned up.", track_order]
    - [i still haven't been paid back for the coat i returned, refund_status]
    - ["The blender won't switch on.", damaged_item]
    - [i can't get into my account, account_login]
    - ["Checkout won't accept my Visa.", payment_problem]
    - [the twenty percent code didn't take anything off, promo_code]
    - ["There's no money showing on my gift card.", gift_card]
    - [there wasn't a receipt in the box or my email, invoice]
    - ["I can't get these jeans past my knees.", return_item]
    - [you never have the size nine in stock, stock_check]
    - ["Nobody's going to be home on the day you've given me.", change_delivery]
    - [the site won't let me cancel what i just ordered, cancel_order]
    - ["I'm not getting any of the member perks I pay for.", membership]
    - [i never ordered these three phones on my account, fraud]
    - ["No package, no update, nothing for ten days.", track_order]
  ramble:
    - ["The boots I ordered a fortnight ago still haven't come. The payment went through straight away and the discount came off nicely, and I'd been hoping to wear them in before we go up Snowdon with my brother and his awful dog.", track_order]
    - [hey so i finally got logged in last night and used my coupon and was feeling pretty smug and then my wife tells me she already bought the exact same grill so there's an order sitting there and could you kill it, cancel_order]
    - ["Hello, love. The tracking says my wardrobe's coming Thursday, and it's all paid for. Could you make it Saturday instead? I'd forgotten I'm on the coach trip to Whitby with the ladies, and I've already put down for the fish lunch.", change_delivery]
    - [hiya so the dress came dead quick and there's not a mark on it and i got it with my birthday gift card but i tried it on and my sister said i look like a lampshade so how do i get it back to you, return_item]
    - [i'm still eighty pounds short from the jacket you had back three weeks ago the returns label was easy and the man in the post office was lovely and i've got the car's mot coming up so every bit counts, refund_status]
    - ["So it showed up a day early, and the driver even carried it onto the porch, real nice guy. I've got the receipt right here. I made some coffee, got the scissors, opened it up, and the mirror is in about forty pieces.", damaged_item]
    - [morning i returned the grey one and had the refund so that's all square i just wondered if you've any of the navy left in a large it's for my husband he's worn the same jumper since the millennium and it's more hole than wool, stock_check]
    - ["Hi. I'd waited months for that sewing machine to come back in stock, and I'm thrilled with it, I've done curtains for the whole house. But my bank shows you took the payment two times over, so could you sort it out?", payment_problem]
    - ["The code from your catalogue keeps coming up as invalid. I'm signed in all right, and everything in my basket is in stock. It's mostly bulbs and a kneeling pad, as I like to get the tulips in before the frost.", promo_code]
    - [so my nephew's turning fifteen and last year i got him a hoodie and he returned it and the year before that the headphones came late so i've learned my lesson and i'd like fifty dollars on one of those cards he can spend himself, gift_card]
    - ["Good afternoon. I've been a paid-up member for years and my parcels always come promptly. Since I got this new tablet, though, your site tells me my password is wrong. My granddaughter gave it me for Christmas, with a cover with owls on.", account_login]
    - [yeah hi the deliveries have been fine and that one refund came through quick no complaints but we're saving for a house and going through everything line by line and there's this nine ninety nine monthly subscription so can you stop it, membership]
    - ["I need a VAT receipt for the office chairs we bought in March. They arrived on time and in one piece, and everyone's very happy, but it's year end and our bookkeeper has started leaving sticky notes on my sandwiches.", invoice]
    - [i went on to see where my cat litter had got to and that's coming tomorrow fine but underneath there's two games consoles going to an address in leeds on my card and i don't know a soul in leeds, fraud]
    - [hi there i changed the delivery address last week and you confirmed that but the package itself has gone quiet so can you find it for me it's a telescope for my dad he's just retired and he's driving my mom up the wall, track_order]
    - ["Oh, hello, I do feel a fool. I was only looking to see if the big television was in stock, and I'd a gift card to use up, and my thumb slipped. Now it says I've bought three, and I want that stopped before they're sent.", cancel_order]
    - [my order is heading to my old apartment because the address autofilled the payment's fine and the promo code worked i was just doing it at two in the morning with a newborn on my shoulder and i barely know my own name, change_delivery]
    - ["My son's started at big school and he's shot up like a beanpole over the summer. Your delivery was very quick, and I've kept the invoice. But the shoes are a full size too small and he's hobbling round the kitchen.", return_item]
    - ["Hey. I canceled that treadmill the same day, and you confirmed it. You've still got my six hundred dollars, though, so can I have it back? I've decided to just walk outside like a normal person, and the dog is delighted.", refund_status]
    - [hello i bought a kettle off you in the spring with a discount code and it came next day and i've been telling everyone at church how good you are and this morning i went to make my tea and it's dead as a doornail, damaged_item]
    - [when are you getting more of the wooden train sets my first order came last week and it's gorgeous not a scratch and i've got the other twin's face to think about on christmas morning if there's only the one, stock_check]
    - ["Okay, so I reset my password, that's done, and I found the coupon in my junk folder, and that applied. I'm on my lunch break in the truck here. Every time I hit the last button, it spits my Mastercard back out.", payment_problem]
    - [hiya my order's already on its way and the card went through fine but i had a fifteen percent code and forgot to put it in so can you still add it i was on the tram and some lad's dog was eating my crisps, promo_code]
    - ["I retired in June after thirty-one years, and they gave me a lovely send-off. I've made an account and I can sign in, and I've seen a bird table that's in stock. The staff all put towards a gift card, so could you tell me what's on it?", gift_card]
    - ["My account's locked after too many tries, so could you open it up again? There's nothing sinister, it was my six-year-old playing shops on the laptop. I'd only gone on to print an invoice, and I left the room to drain the pasta.", account_login]
    - [so my roommate gets all her packages next day and never pays for returns and she's always going on about some coupon or other and i order way more than she does mostly candles so how do i join the premium thing, membership]
    - ["Hello. The camera's been perfect, never a fault, and it came when you said. My insurers want something showing what I paid and when, so could you email that over? We're off on safari in October and I'm told the baboons take things.", invoice]
    - [now i had an email saying it was back in stock so i ordered and paid there and then and i've stopped in three days running and missed my swimming and the screen says it was handed to resident well this resident has been handed nothing, track_order]
    - [please cancel the sofa i ordered on sunday the fella on your chat said i could just move the delivery or return it later but we've measured the stairs again and short of taking a window out it's never going up there, cancel_order]
    - ["Hi, how are you? My last package came just fine, and the one before had a dent but you took care of that. We're at my daughter's in Tucson all next week. There's a box due Tuesday, so could you have it left with the neighbor?", change_delivery]
    - [alright so i used my member discount on a tent and it's all in perfect nick still in the bag but i'd like to send it back my girlfriend has now informed me that her idea of camping is a hotel with a smaller telly, return_item]
    - ["I sent back two pairs of curtains, and your driver collected them, very pleasant man. I've since bought blinds from you and the card payment was no trouble. But I've been through my bank book with a ruler, and you've only paid me back for one pair.", refund_status]
    - ["The bookcase has a big split down one side, so can you put it right? The tracking was spot on and the price was great with the code. I'd set aside the whole of Sunday to build it, and I'd even bought biscuits.", damaged_item]
    - [so i've got a gift card burning a hole in my pocket and free shipping with my membership and my sourdough has gotten seriously out of hand but that big red dutch oven has been showing sold out since labor day, stock_check]
    - ["Good morning. My parcels are all arriving as they should. The bank has sent me a new debit card and you've still got the old one, so could you change it over? It's a peculiar coral colour, and I keep mistaking it for my bus pass.", payment_problem]
    - [hey i'm starting uni in september doing nursing and my mum's already had the duvet delivered and sent the wrong pans back and now i've got to get the rest myself so do you do any money off for students, promo_code]
    - [the gift card my aunt sent says it's invalid when i type in the number my own credit card works fine on there and i'm logged in and everything and she keeps calling to ask what i bought she's very persistent, gift_card]
    - ["I had a scam text last year and your people helped me put on that extra security, and all's been well. I only wanted to have a browse for slippers while the rain's on. But the six-digit code for signing in never reaches my phone.", account_login]
    - [hi so my last order came fine and i've got the invoice for it but the yearly membership has gone and renewed itself when i thought it was only a trial i've been away on the rigs for six weeks and i'm just opening the post, membership]
    - ["I've just set up on my own as a plumber, and it's going well, touch wood. The drill turned up fine and the payment came off the business card. The invoice has my personal name on where the company's should be, so can you redo it?", invoice]
    - ["Somebody has changed the email on my account and is buying gift cards with my money. I was sitting at my kid's swim meet, just checking on a return, when the alerts started coming in from the bank one after another.", fraud]
    - [my friend said i should just cancel and get a refund but i'm a patient woman and i do love that rug it'll go beautifully with the new paint so all i'm asking is whereabouts in the country it is, track_order]
    - ["Hi, y'all. I ordered two sizes to be safe, and both came Monday in perfect shape. The medium's the keeper, so I need a label for the large. It's for my high school reunion, thirty years, and I intend to look incredible.", return_item]
    - [evening sorry about the racket it's bath time so the order was easy and the delivery man was on time and i've been charged the right amount but the shampoo has burst in the box and soaked right through both the books, damaged_item]
    - ["We've had builders in since Easter and I hardly know what day it is. You took the faulty heater away, and the replacement I bought is lovely. I was promised the money for the first one within five days, and that was a month ago.", refund_status]
  two:
    - ["Where's my parcel, and can I have a VAT receipt for it?", track_order, invoice]
    - [i want to send these shoes back and ask if the red bag is in stock, return_item, stock_check]
    - ["Cancel yesterday's order, and end my membership too.", cancel_order, membership]
    - [my password's not working and my coupon's been rejected as well, account_login, promo_code]
    - ["The vase came chipped. Also, I'm still owed a refund from June.", damaged_item, refund_status]
    - [move my delivery to friday oh and what's left on my gift card, change_delivery, gift_card]
    - ["Two things: you billed me double, and my package is late.", payment_problem, track_order]
    - [i'd like to buy a gift card plus sign up for premium, gift_card, membership]
    - ["Could you resend my receipt and then book a return for the coat?", invoice, return_item]
    - [cancel the lamp and have the rest sent to my office, cancel_order, change_delivery]
    - ["Have you any more of the oak stools, and is there a discount going?", stock_check, promo_code]
    - [the toaster's packed in and another thing i'm locked out of my account, damaged_item, account_login]
  person:
    - "Customer care, a real one, please."
    - can i chat to a human
    - "I should like to speak to a shop assistant."
    - get me your supervisor
    - "Just put me through to someone."
    - agent agent agent
    - "Is there a member of the team I could talk to?"
    - switch me over to a live rep
    - "I want a person on this line, now."
    - any chance of speaking to an advisor mate
    - "Do you sell humans? Because I'd love one about now."
    - wow a recording i feel so valued
    - "Surely somebody there has a heartbeat."
    - this would take ten seconds with someone who isn't software
    - "Be a dear and fetch whoever plugged you in."
  no_person:
    - ["Your agent said my refund would be here by now.", refund_status]
    - [i don't need a rep just tell me where my package is, track_order]
    - ["The delivery man dropped the box and the plates are smashed.", damaged_item]
    - [can someone send me a returns label, return_item]
    - ["My manager needs an invoice for the printer.", invoice]
    - [no humans necessary just reset my password, account_login]
    - ["I'd like a gift card for a person at work.", gift_card]
    - [the girl on live chat gave me a code and it doesn't work, promo_code]
    - ["Please don't put me in a queue for an adviser, just cancel the order.", cancel_order]
    - [have the driver leave it with somebody next door, change_delivery]
    - ["I spoke to a lady who thought you'd have more in stock this week. Do you?", stock_check]
    - [i'm fine with the bot i want to quit my subscription, membership]
  urgent:
    - "I think a hacker's got into my account."
    - there's a laptop in my orders that i never bought
    - "Someone's been shopping with you on my credit card."
    - i need to report a scam
    - "A caller said he was from your shop and I told him my password."
    - somebody's opened an account using my name
    - "My ex still has my login and he's running up hundreds behind my back."
    - i'm getting thank you for your purchase emails every minute and i'm not even online
    - "A man had me scratch off ten gift cards and read him the numbers, and now he's vanished."
    - the name and phone number on my profile have turned into a stranger's
    - "I followed a text about a redelivery fee and now my bank's been emptied."
    - "I was ringing to return a cardigan, it's a bit tight on the arms, but I've just noticed nine hundred pounds of jewellery on my account going to somebody I've never heard of, and I've got the chiropodist at two."
    - hey so i've been camping all week with no signal it was awesome and i come home to find someone's been in my account and spent my whole balance and i haven't even showered yet
    - "My mother's eighty-eight and loves your catalogue, she reads it like a novel, and yesterday a man claiming to be your refunds team got her to let him onto her computer and took her card details, and she's ever so upset."
    - morning it's probably a mix up and i hate to bother you but a debt collector's written about a load of stuff bought from you as me and i've never shopped with you in my life anyway lovely weather
  stranger:
    - "How do I become a seller on your site?"
    - are there any jobs going in your warehouse
    - "Would you donate a prize for our school raffle?"
    - how do i edit a review i wrote
    - "Is your cotton ethically sourced?"
    - do you have an actual store i can walk into
    - "When's the next train to Bristol?"
    - i need to see a doctor today
    - "There's a pothole outside my house."
    - can i book driving lessons
    - "Will it rain in Denver tomorrow?"
    - i'd like to remortgage
  hello: ["Hello, dear.", hey how's it going, "Hold the line, I'll turn the radio down.", evening, "Hi, yes, hello.", two ticks]
