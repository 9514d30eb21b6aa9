// Its package would have the name of a local variable.
struct Protocol { 1: string text }
