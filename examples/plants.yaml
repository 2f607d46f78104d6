# tagsift extract examples/plants.yaml examples/plants.html
each: li.plant
fields:
  name: h2
  price: .price
  tags: { css: .tag, all: true }
  link: { css: "h2 a::attr(href)", as: url }
