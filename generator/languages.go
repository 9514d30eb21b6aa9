package generator

import (
	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/dotnet"
	"github.com/ffgen/ffgen/generator/golang"
	"github.com/ffgen/ffgen/generator/java"
	"github.com/ffgen/ffgen/generator/python"
)

// printers holds each language under its name on the command line: go, python, java or dotnet.
var printers = map[string]backend.Printer{
	"go": golang.Print,

	"python": python.Print,

	"java": java.Print,

	"dotnet": dotnet.Print,
}
