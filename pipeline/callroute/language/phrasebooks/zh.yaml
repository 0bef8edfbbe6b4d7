# Chinese (Mandarin, in simplified characters). Model-written, and not checked by a native speaker.
# en.yaml explains each key.
replies:
  yes: [是, 是的, 对, 对的, 没错, 正确, 好, 好的, 可以, 当然, 就是这个]
  no: [不, 不是, 不是的, 不对, 错了, 不用, 不要]
  none: [都不是, 都不对, 都不要, 别的, 其他]
  both: [都要, 两个都要, 两个都, 两个都是]
  other: [另一个]
  only_alone: [是, 对, 好, 可以, 正确, 不, 不要, 不用, 别的, 其他, 什么]
  not: [不是要, 我没说]
  denials: [没, 没有, 不能, 无法]
  doubts: [但是, 可是, 或者, 也许, 可能, 不知道, 不确定, 什么, 再说一遍]
  ordinals: [[第一, 第一个], [第二, 第二个], [第三, 第三个]]
  last: [最后一个, 后者]
  numbers: [[一], [二], [三], [四]]
  fillers: [我, 的, 了, 啊, 吧, 呢, 呀, 嗯, 呃, 那个, 请, 谢谢, 要, 想, 选, 号, 一下, 关于, 找]
  greetings: [你好, 您好, 喂, 早上好, 下午好, 晚上好, 在吗, 有人吗, 听得到吗]
  waits: [等一下, 等等, 稍等, 等一等, 等会儿]
  courtesies: [我, 的, 请, 谢谢, 关于, 部门]
  person: [人工, 人工服务, 人工客服, 客服, 真人, 工作人员, 接线员, 经理, 零]
  asking: [转, 转接, 接通, 说话, 通话, 联系]
  machines: [机器, 机器人, 语音助手]
  negations: [不, 没, 别, 甭, 勿, 无需]
  dismissals: [算了, 免了, 省了]
  refusals: [不是为了, 不是关于]
  wanting: [想, 要]
  requests: [我想, 我要, 需要, 帮我, 请问, 怎么, 多少]
  small_words: [我想, 我要, 我是, 我只, 我不, 但是, 可是, 而是, 只是, 只想, 因为, 所以, 请, 谢谢, 不是, 不要, 我, 是, 和, 然后, 并且]
  additions: [另外, 还有, 还想, 还要, 顺便, 两件事]
prompts:
  opening: 您好，请问您需要办理什么业务？
  accept: 谢谢，正在为您转接{name}。
  confirm: 请问您是要办理{name}吗？请说“是”，或者换个说法告诉我您的需求。
  option: "{name}请说或按{number}。"
  choose: "{options}如果都不是，请换个说法告诉我您的需求。"
  which: "请问您想先办理哪一项？{options}"
  urgent: 请先确认，您来电是因为{name}吗？请说“是”或“不是”。
  again: 抱歉，我没有听懂。请换个说法告诉我您的需求。
  instead: 好的。请问您需要什么帮助？
  ready: 我在听。您准备好后，请告诉我您的需求。
  no_input: 抱歉，我没有听到声音。请问您需要办理什么业务？
  handoff: 正在为您转接人工服务。
  rule: 谢谢，正在为您转接。
