include "money.thrift"

/** What a customer asked for. */
struct Order {
  1: required i64 id
  2: list<string> items
  3: money.Money total
}

/** An order as it travels through NiFi, with what flows route on as attributes. */
struct OrderFile {
  1: string filename
  2: string region (ffgen.attribute = "order.region")
  3: Order order (ffgen.content = "compact")
}
