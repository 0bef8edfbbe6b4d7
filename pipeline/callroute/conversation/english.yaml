# What callers say in answer to a question, and what they are asked.
# A policy file replaces any of these under the same keys.
replies:
  yes: [yes, yeah, yea, yep, yup, ya, yah, aye, uh huh, mm hmm, mhm, affirmative, correct, right, sure,
        exactly, absolutely, definitely, certainly, indeed, of course, that's it, thats it, that is it,
        that's right, thats right, that is right, that's correct, thats correct, that is correct,
        that one, go ahead, please do, i am, it is]
  no: [no, nope, nah, negative, uh uh, wrong, incorrect, not really, not quite, not at all, not that,
       that's wrong, thats wrong, that is wrong, not right, not correct,
       not that one, not about, don't want that, dont want that, don't think so, dont think so]
  none: [none, neither, neither one, none of those, none of these, none of them, none of the above,
         neither of those, neither of these, neither of them, something else]
  # These also start requests ("wrong amount", "none of my cards"), so they answer only when said alone.
  only_alone: [correct, right, sure, exactly, absolutely, definitely, certainly, negative, wrong, incorrect,
               none, neither, i am, it is]
  not: [not, isn't, isnt]
  # With one of these, a yes is not taken for one.
  doubts: [but, maybe, perhaps, possibly, wait, hold on, hang on, not sure, don't know, dont know, no idea,
           no problem, no one, a second, one second, one moment, one minute]
  ordinals:
    - [first, first one, 1st, 1st one, former]
    - [second, second one, 2nd, 2nd one]
    - [third, third one, 3rd, 3rd one]
  last: [last, last one, latter]
  # Spoken keys, from 1. The digits themselves always work.
  numbers:
    - [one]
    - [two]
    - [three]
    - [four]
  # A request for a person is one of these alone, or after one of `asking`.
  person: [agent, operator, human, human being, person, someone, somebody, anyone, anybody, representative,
           adviser, advisor, assistant, manager, supervisor, staff, customer service, customer support, zero]
  asking: [speak to, speak with, talk to, talk with, put me through, connect me, transfer me, get me, give me]
  fillers: [a, an, the, my, me, i, i'm, im, i'd, id, it, it's, its, that, that's, thats, this, is, was, be,
            to, of, for, about, with, or, and, uh, um, uhm, er, erm, ah, oh, hmm, well, so, just, actually,
            okay, ok, please, thanks, thank you, very much, a lot, sorry, hello, hi, want, need, would, like, can i, could i,
            mean, meant, said, think, calling, number, option, real, live, actual]
prompts:
  accept: Thank you. Connecting you about {name}.
  confirm: Are you calling about {name}? Say yes, or tell me in other words what you need.
  option: For {name}, say or press {number}.
  choose: "{options} Otherwise, tell me in other words what you need."
  again: Sorry, I didn't get that. Please tell me in other words what you need.
  no_input: Sorry, I didn't hear anything. What are you calling about?
  handoff: Let me connect you with someone who can help.
  rule: Thank you. Connecting you now.
