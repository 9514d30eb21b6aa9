package s2s_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

func ExampleClient() {
	nifi := nifitest.NewServer(nifitest.Options{Port: "Sales"})
	defer nifi.Close()
	nifi.Output.Add(flowfile.New([]byte("3 pears"), "shop", "9"))
	ctx, url := context.Background(), nifi.URL

	client, err := s2s.NewClient(url, "Sales", s2s.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	err = client.Send(ctx, flowfile.New([]byte("2 apples"), "shop", "7"))
	fmt.Println(transport.OutcomeOf(err))
	count, err := client.Receive(ctx, func(files []*flowfile.FlowFile) error {
		for _, file := range files {
			fmt.Printf("%s\n", file.Content) // store it here: NiFi drops its copy once this returns nil
		}
		return nil
	})

	fmt.Println(count, err)
	// Output:
	// delivered
	// 3 pears
	// 1 <nil>
}

func ExampleServer() {
	store := transport.SinkFunc(func(from transport.Origin, files []*flowfile.FlowFile) error {
		fmt.Println(len(files), "for", from.Port) // the sender hears of success only after this returns nil
		return nil
	})
	site := s2s.NewServer(s2s.ServerOptions{Inputs: map[string]transport.Sink{"Sales": store}})
	defer site.Close()

	web := httptest.NewServer(site)
	defer web.Close()
	client, _ := s2s.NewClient(web.URL, "Sales", s2s.Options{})
	defer client.Close()
	fmt.Println(client.Send(context.Background(), flowfile.New(nil)))
	// Output:
	// 1 for Sales
	// <nil>
}
