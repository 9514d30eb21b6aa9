struct Level { 1: i16 left }
