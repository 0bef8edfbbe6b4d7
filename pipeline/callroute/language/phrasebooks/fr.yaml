# French. Model-written, and not checked by a native speaker. en.yaml explains each key.
replies:
  yes: [oui, ouais, exact, exactement, c'est ça, c'est bien ça, tout à fait, bien sûr, absolument, voilà, en effet, d'accord, correct]
  no: [non, nan, pas du tout, pas vraiment, pas ça, ce n'est pas ça, c'est pas ça, faux, je ne crois pas]
  none: [aucun, aucune, aucun des deux, ni l'un ni l'autre, autre chose]
  both: [les deux, tous les deux, toutes les deux]
  other: [l'autre]
  only_alone: [exact, correct, voilà, faux, aucun, aucune, quoi, comment, ou]
  not: [pas, ce n'est pas, rien à voir avec]
  denials: [jamais, n'ai pas, peux pas, arrive pas, marche pas, fonctionne pas]
  doubts: [mais, ou, peut-être, je ne sais pas, je sais pas, pas sûr, pas sûre, quoi, comment, pardon, répétez]
  ordinals: [[premier, première], [deuxième, second, seconde], [troisième]]
  last: [dernier, dernière]
  numbers: [[un], [deux], [trois], [quatre]]
  fillers: [le, la, les, l, un, une, mon, ma, mes, je, j, moi, de, d, du, des, à, au, pour, avec, et, c'est, euh, ben, bon, alors, s'il vous plaît, merci, merci beaucoup, veux, voudrais, numéro, option, choix, monsieur, madame, vrai, vraie]
  greetings: [bonjour, bonsoir, salut, allô, vous m'entendez, il y a quelqu'un]
  waits: [attendez, un instant, un moment, une seconde, une minute, deux secondes, ne quittez pas]
  courtesies: [le, la, les, l, un, une, mon, ma, de, d, s'il vous plaît, merci, pour, service]
  person: [conseiller, conseillère, agent, opérateur, opératrice, humain, être humain, une personne, vraie personne, quelqu'un, responsable, service client, standard, zéro]
  asking: [parler à, parler avec, parler au, parler, passez-moi, me passer, joindre, mettez-moi en relation, transférez-moi]
  machines: [machine, robot, répondeur, serveur vocal]
  negations: [pas, jamais, rien, aucun, aucune, au lieu de, plutôt que, oubliez]
  dismissals: [sans, laissez, inutile, épargnez, personne]
  refusals: [rien à voir avec, n'appelle pas pour, ne s'agit pas]
  wanting: [besoin, envie]
  requests: [veux, voudrais, aimerais, souhaite, besoin, pouvez-vous, puis-je, comment, quand, combien]
  small_words: [je, j, nous, c'est, ce, n'est, il, y, a, mais, juste, seulement, parce, que, donc, alors,
                pouvez-vous, merci, au, lieu, de, plutôt, pas, un, une, pour, mon, ma, mes, est, sont, ai, ne,
                n, qu, si, veux, voudrais, souhaite, appelle, et, puis, ensuite]
  additions: [aussi, également, en plus, autre chose, deux choses, par ailleurs]
prompts:
  opening: Bonjour. Quel est l'objet de votre appel ?
  accept: Merci. Je vous mets en relation pour {name}.
  confirm: Appelez-vous pour {name} ? Dites oui, ou dites-moi autrement ce qu'il vous faut.
  option: Pour {name}, dites ou tapez {number}.
  choose: "{options} Sinon, dites-moi autrement ce qu'il vous faut."
  which: "Par quoi voulez-vous commencer ? {options}"
  urgent: Avant tout, appelez-vous pour {name} ? Répondez par oui ou par non.
  again: Pardon, je n'ai pas compris. Dites-moi autrement ce qu'il vous faut.
  instead: D'accord. Que puis-je faire pour vous ?
  ready: Je vous écoute. Quand vous voulez, dites-moi l'objet de votre appel.
  no_input: Pardon, je n'ai rien entendu. Quel est l'objet de votre appel ?
  handoff: Je vous passe quelqu'un qui pourra vous aider.
  rule: Merci. Je vous mets en relation.
