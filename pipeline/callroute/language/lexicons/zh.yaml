# Chinese. Model-written. docs/languages.md and docs/masking.md explain each key.

spellings:
  二: [两]
  零: [〇]
  一: [幺]
  元: [¥, 块钱]
  美元: [dollar, dollars, usd, 美金]
  欧元: [euro, euros, eur]
  英镑: [pound, pounds]
  账: [帐]
  登录: [登陆]
  "#": [一百, 一千, 一万]
hesitations: [呃]
currencies: [元, 块, 美元, 欧元, 英镑]
cents: [角, 毛, 分]

digits: {幺: 1, 〇: 0}
pauses: [嗯, 啊, 哦, 那个, 这个, 然后, 再, 接着, 不对, 不是, 不好意思, 等等, 就是, 应该是, 杠]

at: [艾特]
address_signs: [点, 下划线]
domains: [点com, 点cn, 点net, 点org]

cues:
  password:
    longest: 8
    nouns: [密码, 密碼, 口令, 密保答案, 用户名]
  code:
    longest: 4
    nouns: [验证码, 号码, 卡号, 账号, 手机号, 身份证号, 邮编, 邮政编码, 后四位, 尾号]
    before: [拼写是]
  email:
    longest: 4
    nouns: [邮箱, 电子邮件]
  birth:
    longest: 3
    nouns: [生日, 出生日期]
  date:
    longest: 0
    nouns: [出生于, 生于, 有效期, 有效期到, 有效期至]
  name:
    longest: 3
    nouns: [名字, 姓名]
    before: [我叫, 我姓, 名叫]
  address:
    longest: 20
    nouns: [地址, 住址]
    before: [住在, 我家在, 搬到]
links: [是, 为, 叫]
stand_ins: [新的, 旧的]
changed_to: [改成, 改为, 设为, 设成]
particles: [年, 月, 日, 号]
never_secret: [
  我, 你, 您, 他, 她, 它, 的, 了, 吗, 呢, 吧, 啊, 不, 没, 有, 是, 请, 想, 要, 需要, 能, 可以, 帮, 但, 而且, 还, 也, 都, 就, 很, 太, 已经, 现在, 因为,
  所以, 这, 那, 哪, 什么, 多少, 怎么, 谁, 错, 忘, 丢, 被, 给, 把, 一个, 一下, 一辆, 救护车, 出租车, 车, 外卖, 次, 紧急, 救命,
]
topics: [
  着火, 起火, 火灾, 冒烟, 闻到, 煤气, 燃气, 漏, 停电, 停水, 报警, 受伤, 疼, 晕倒, 卡, 账户, 账单, 余额, 订单, 预约, 查, 改, 登录, 收不到, 家里, 快来,
  密码, 地址, 电话,
]
