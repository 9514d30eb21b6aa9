package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/internal/cli"
)

func init() { register(generateCommand) }

func generateCommand() *cobra.Command {
	var languages, includeDirs []string
	var out string
	var options backend.Options
	cmd := &cobra.Command{
		Use:   "generate [FILE.thrift...]",
		Short: "Generate code from Thrift files, or the FlowFile SDK",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			var program *model.Program
			if options.SDK = len(paths) == 0; options.SDK {
				program, err = generator.LoadSDK()
			} else {
				program, _, err = generator.Load(paths, includeDirs)
			}
			if err != nil {
				return err
			}
			for _, language := range languages {
				printed, err := generator.Print(program, generator.Target{Language: language, Options: options})
				if err != nil {
					return cli.Usagef("%w", err)
				}
				dir := out
				if len(languages) > 1 {
					dir = filepath.Join(out, language)
				}
				for _, file := range printed[0] {
					name := filepath.Join(dir, file.Path)
					if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
						return err
					}
					if err := os.WriteFile(name, file.Content, 0o666); err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&languages, "lang", generator.Languages(), "languages to generate")
	cmd.Flags().StringArrayVarP(&includeDirs, "include", "I", nil, "also look for included files in `DIR`")
	cmd.Flags().StringVar(&out, "out", ".", "write into `DIR`")
	cmd.Flags().BoolVar(&options.InstalledSDK, "use-sdk", false, "depend on the installed FlowFile SDK instead of carrying a copy")
	cmd.Flags().BoolVar(&options.GoApache, "go-apache", false, "make Go structs implement Apache Thrift's TStruct")
	return cmd
}
