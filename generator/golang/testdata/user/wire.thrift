struct Item { 1: i32 count = 1, 2: binary code }
service Base { i32 ping() }
