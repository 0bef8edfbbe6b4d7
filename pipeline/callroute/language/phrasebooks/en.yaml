# English: what callers say, and what they are asked. Model-written.
# A policy file replaces any of these under the same keys. Contractions and digits need no second spelling.
replies:
  # Answers to a question.
  yes: [yes, yeah, yea, yep, yup, ya, yah, aye, uh huh, mm hmm, mhm, affirmative, correct, right, sure,
        exactly, absolutely, definitely, certainly, indeed, of course, that's it, that's right, that's correct,
        that one, this one, the one, go ahead, please do, it is, sure thing, you got it,
        you've got it, that'll be it, that would be it, that'll do, you bet, spot on, precisely, perfect,
        sounds right, sounds good, that works, that's fine, go on then, you're right]
  no: [no, nope, nah, negative, uh uh, wrong, incorrect, not really, not quite, not at all, wrong one,
       that's wrong, not right, not correct, not that one, don't want that, don't think so, no way,
       not what i said, not what i meant, not what i want, not what i need, afraid not]
  none: [none, neither, neither one, none of those, none of these, none of them, none of the above,
         neither of those, neither of these, neither of them, something else, something different]
  both: [both, both of them, both of those, both things, all of them, all three, either, either one]
  # A no to one route, and no answer to several.
  other: [other one, different one]
  # These also start requests ("wrong amount", "none of my cards"), so they answer only when said alone.
  only_alone: [correct, right, sure, exactly, absolutely, definitely, certainly, negative, wrong, incorrect,
               none, neither, it is, this one, the one, wrong one, what, or, perfect,
               no way, that works, you got it, you've got it]
  # Before a route's name, these decline it.
  not: [not, isn't, wasn't, don't think, didn't say, never said, nothing like, nothing to do with]
  # These may describe a trouble instead ("it didn't top up"), so alone they decline nothing.
  denials: [don't, doesn't, didn't, haven't, hasn't, can't, couldn't, won't, never, wasn't me, not me]
  # With one of these, a yes is not taken for one.
  doubts: [but, or, nor, maybe, perhaps, possibly, kind of, sort of, not sure, i'm not sure, don't know,
           i don't know, no idea, no problem, no one, what, what did you say, pardon, repeat that, repeat it,
           repeat the question, say again, say that again, come again, one more time, can you hear me,
           hear me, hear you, misheard]
  ordinals:
    - [first, first one, former]
    - [second, second one]
    - [third, third one]
  last: [last, last one, latter]
  # Spoken keys, from 1. The digits themselves always work.
  numbers:
    - [one]
    - [two]
    - [three]
    - [four]
  # "One" is a key when alone, and no part of a name in "the overdraft one".
  fillers: [a, an, the, my, me, i, i'm, i'd, it, it's, that, that's, this, is, was, be, am, to, of, for, about,
            with, or, and, uh, um, uhm, umm, er, erm, ah, oh, hmm, mm, well, so, just, actually, okay, please, thanks,
            thank you, very much, a lot, sorry, want, need, would, like, can i, could i, mean, meant, said,
            think, calling, number, option, real, live, actual, one, your, right now, sir, madam, ma'am, press,
            choice, i'll take, i'll go with, i guess, it'd, you said, can you, could you]

  # Turns that ask for nothing yet.
  greetings: [hello, hi, hey, hiya, howdy, hallo, hullo, greetings, hello there, hi there, hey there, morning,
              afternoon, evening, good morning, good afternoon, good evening, good day, how are you,
              how are you doing, how are you today, can you hear me, are you there, are you still there,
              anyone there, anybody there, is this working, who's this, who's that, excuse me, testing]
  waits: [wait, hold on, hang on, hold the line, bear with me, a second, one second, two seconds, a sec, one sec,
          two secs, a moment, one moment, a minute, one minute, a mo, a tick, let me think, let me see,
          give me a second, give me a sec, give me a moment, give me a minute]
  # What may stand around a route's name when that is all that the caller says.
  courtesies: [a, an, the, my, your, please, thanks, thank you, it's, about, regarding, just, okay, yes, yeah,
               hello, hi, oh, well, so, department, team, desk, section, enquiries, inquiries, and, or, of]

  # Asking for a person. One of `person` is such a request when it is said alone.
  person: [agent, agents, operator, operators, human, humans, human being, person, people, someone, somebody,
           anyone, anybody, representative, representatives, rep, adviser, advisor, advisers, advisors,
           assistant, manager, supervisor, staff, member of staff, staff member, employee, colleague, colleagues,
           associate, customer service, customer services, customer support, customer care, help desk,
           receptionist, reception desk, front desk, switchboard, zero]
  asking: [speak to, speak with, talk to, talk with, chat to, chat with, a word with, deal with, put me through,
           put through, put me on, connect me, connected to, transfer me, transferred to, pass me, hand me,
           patch me, get me, give me, get through to, get hold of, call me, ring me, speak, talk]
  machines: [robot, robots, bot, machine, machines, computer, computers, recording, automated, menu, menus, ai]

  # Denying. The tagger tells which `negations` and `dismissals` deny; a phrase of `refusals` always does.
  negations: [not, no, never, nothing, instead of, rather than, never mind, forget, forget about, ignore, scrap,
              decided against, changed my mind, the last thing, was going to, anything but]
  dismissals: [leave, left, alone, untouched, as it is, skip, spare, without, except, minus, none, nobody, nobody's,
               neither, nor, zero, drop, scratch, strike, shelve, park, ditch, abandon, disregard, avoid, refrain,
               forgo, dispense, bypass, pass, keep, hands off, hold off, call off, gone off, lay off, off the table,
               idea, thought better, second thoughts, take back, count me out, rule out, ruled out, out of the question,
               opposed, against, in place of, steer clear, away from, enough about, save yourself, save your, all set,
               can wait, on hold, unnecessary, pointless, uninterested, far from, perish the thought, forbid,
               refuse, unwilling, reluctant, hate, hardly]
  refusals: [nothing to do with, not calling about, not ringing about, not phoning about, not calling to,
             not ringing to, not phoning to, not looking to, not interested in, no intention of, no wish to,
             no interest in, rather not, prefer not]
  # Just before a negation or soon after it, these words at least hold back a transfer.
  wanting: [want, wanted, wanting, need, needing, wish, require, ask, asked, asking, say, said, calling, ringing,
            phoning, looking, interested, should, must, ought]

  # After a yes, these show a request and not a detail.
  requests: [want, wanted, need, needs, would like, would love, can i, could i, may i, can you, could you,
             how, where, when, why, what, tell me, looking to, calling to, calling about, ringing about,
             ringing to, phoning to, wondering, wondered, hoping, decided to, is there a way]
  # Like `fillers`, these alone cannot say what a call is about.
  small_words: [i, we, he, she, they, it, is, was, has, will, keeps, that, this, there, are, you, have, can,
                could, may, would, do, am, my, not, how, where, when, why, what, but, so, because, anyway, just,
                only, please, actually, although, though, however, instead, if, thanks, thank, cheers, sorry,
                hello, hi, someone, somebody, never, mind, of, rather, than, forget, no, need, let, me, get,
                give, put, our, the, your, were, had, does, did, should, must, needs, to, whether, which, much,
                many, long, time, think, say, said, saying, mean, know, about, for, on, in, with, at, from,
                still, really, definitely, certainly, decided, prefer, and, then, after]
  # These mostly lead to a further request.
  additions: [also, plus, as well, as well as, another thing, one more thing, one other thing, something else,
              two things, couple of things, secondly, second thing, separately, on top of that, in addition,
              additionally, besides that, while i'm on, while i'm here, while i have you, while you're at it,
              at the same time, oh and, by the way, and then, but first]
prompts:
  opening: Hello. What are you calling about?
  accept: Thank you. Connecting you about {name}.
  confirm: Are you calling about {name}? Say yes, or tell me in other words what you need.
  option: For {name}, say or press {number}.
  choose: "{options} Otherwise, tell me in other words what you need."
  which: "Which would you like first? {options}"
  urgent: First, are you calling about {name}? Please say yes or no.
  again: Sorry, I didn't get that. Please tell me in other words what you need.
  instead: All right. What would you like help with?
  ready: I'm listening. When you are ready, tell me what you are calling about.
  no_input: Sorry, I didn't hear anything. What are you calling about?
  handoff: Let me connect you with someone who can help.
  rule: Thank you. Connecting you now.
