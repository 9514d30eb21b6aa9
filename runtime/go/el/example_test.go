package el_test

import (
	"fmt"

	"github.com/ffgen/ffgen/runtime/go/el"
)

func Example() {
	name, err := el.Compile("#{root}/${filename:substringBefore('.'):toUpper()}", el.Options{
		Parameters: map[string]string{"root": "out"},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(name.Text(el.Map{"filename": "sales.csv"}))
	// Output: out/SALES <nil>
}

func ExampleCompileCondition() {
	large, err := el.CompileCondition("${fileSize:gt(1024)}", el.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(large.Bool(&el.Sized{Listing: el.Map{}, Size: 4096}))
	// Output: true <nil>
}

func ExampleCompileError() {
	_, err := el.Compile("${filename:toUper()}", el.Options{})
	fmt.Println(err)
	// Output:
	// column 12: there is no function "toUper"; did you mean "toUpper"?
	//   ${filename:toUper()}
	//              ^
}
