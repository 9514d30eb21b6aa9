/** An amount in the smallest unit of its currency. */
struct Money {
  1: required i64 cents
  2: string currency = "EUR"
}
