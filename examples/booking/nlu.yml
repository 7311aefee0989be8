# A restaurant's bookings, in Cantonese and Mandarin. Model-labelled.
version: "3.1"
nlu:
  - intent: book
    examples: |
      - [聽日下晝三點半](when)訂[四](party)位
      - 我想訂枱
      - 我想訂[今晚七點](when)嘅位
      - 唔該留張[六](party)人枱
      - [星期六](when)有冇[兩](party)個人嘅位
      - 想book[八](party)位，要[包廂](seating)
      - 訂張[窗口位](seating)，人均[三百蚊](budget)
      - 我要订位
      - 帮我订[明天晚上六点](when)的位子
      - 订一桌，[十](party)个人，预算[两千块](budget)
      - [下周五中午](when)还有[包间](seating)吗
      - 我们[三](party)个人想坐[户外](seating)

  - intent: inform
    examples: |
      - [五](party)位
      - 總共[十二](party)個人
      - [七](party)个人
      - [聽晚八點](when)
      - [後日](when)啦
      - 就[周日下午一点](when)吧
      - [靠窗](seating)就最好
      - 大概[五百元](budget)

  - intent: change
    examples: |
      - 可唔可以改做[九點](when)
      - 我想改期
      - 人數改做[九](party)位
      - 轉去[下個禮拜二](when)得唔得
      - 改到[后天晚上](when)
      - 换成[室外](seating)的位子
      - 人数变了，改成[两](party)个人

  - intent: cancel
    examples: |
      - 我想取消訂位
      - 唔該取消[今晚](when)張枱
      - 我哋唔嚟喇
      - 取消预订
      - 把[明天](when)的位子退了
      - 我们不去了

  - intent: ask_hours
    examples: |
      - 你哋幾點開門
      - [星期日](when)開唔開
      - 幾點收舖
      - 你们几点关门
      - 营业到几点
      - [明天](when)营业吗

  - intent: affirm
    examples: |
      - 係呀
      - 冇錯
      - 好，就咁
      - 对的
      - 可以
      - 没问题

  - synonym: window
    examples: |
      - 窗口位
      - 靠窗

  - synonym: private_room
    examples: |
      - 包廂
      - 包间

  - synonym: outdoors
    examples: |
      - 户外
      - 室外

  - lookup: seating
    examples: |
      - 卡位
      - 吧台
      - 大厅
