module github.com/ffgen/ffgen/bench

go 1.26.0

require github.com/ffgen/ffgen v0.0.0

replace github.com/ffgen/ffgen => ../
