version: "3.1"
nlu:
- intent: order
  examples: |
    - 要[兩](cups:2)杯[奶茶](drink)
    - 走咗[咖啡]{"entity": "drink", "role": "deny"}
    - 送去[公司]{"entity": "place", "role": "to"}
    - 要【三】（cups）杯
- intent: thank
  examples:
  - text: 多謝
- synonym: soya
  examples: |
    - 豆漿
- lookup: drink
  examples: |
    - 檸檬水
