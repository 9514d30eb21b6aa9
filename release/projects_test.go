package release

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/internal/version"
)

// newGenerator returns a stranger who has an installed ffgen and the files of examples/orders, but no checkout.
func newGenerator(t *testing.T) *stranger {
	s := newStranger(t)
	s.unpackCommands("go/bin")
	s.run(`cp "$FFGEN"/examples/orders/{main.go,*.thrift} work && rm -rf "$FFGEN"`)
	return s
}

func TestGeneratedGoBuildsOutsideAModule(t *testing.T) {
	newGenerator(t).prints("", "cd work && ffgen generate --lang go --out gen orders.thrift && go -C gen build ./...")
}

func TestGenerateSaysHowAModuleGetsTheRuntime(t *testing.T) {
	s := newGenerator(t)
	const generate = "cd work && ffgen generate --lang go orders.thrift"
	s.run("go -C work mod init example.com/orders")
	advice := s.run(generate)
	commands := regexp.MustCompile(`(?m) {4}.*$`).FindAllString(advice, -1)
	if len(commands) == 0 {
		t.Fatalf("there is no command in %q", advice)
	}
	s.run("cd work\n" + strings.Join(commands, "\n"))
	s.prints("north 7 [tea]\n", generate+" && go run .")
}

func TestGeneratedProjectsBuildOnThePackages(t *testing.T) {
	for language, build := range map[string]string{
		"python": `python3 -m venv ~/venv && ~/venv/bin/pip install --find-links "$1" . && ~/venv/bin/python -c 'from orders import Order'`,
		"java":   `mkdir ~/.m2/repository && cp -R "$1/maven/io" ~/.m2/repository && mvn -q compile`,
		"dotnet": `dotnet build --source "$1"`,
	} {
		t.Run(language, func(t *testing.T) {
			newGenerator(t).run(`ffgen generate --use-sdk --lang "$2" --out gen work/orders.thrift; cd gen; `+build, dist, language)
		})
	}
}

const mavenProject = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId><artifactId>app</artifactId><version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <repositories><repository><id>dist</id><url>file://%s/maven</url></repository></repositories>
  <dependencies><dependency><groupId>io.github.ffgen</groupId><artifactId>ffgen-v1</artifactId><version>%s</version></dependency></dependencies>
  <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin></plugins></build>
</project>`

// The install page's programs need neither of the second packages.
func TestSecondPackagesBringTheirDependencies(t *testing.T) {
	t.Run("ffgen-v1", func(t *testing.T) {
		s := newStranger(t)
		s.write("work/pom.xml", fmt.Sprintf(mavenProject, dist, version.Number))
		s.write("work/src/main/java/App.java", `class App {
			io.github.ffgen.Format format = io.github.ffgen.v1.FormatV1.V1;
			org.apache.commons.compress.archivers.tar.TarArchiveEntry entry;
		}`)
		s.run("mvn -q --strict-checksums -f work compile")
	})
	t.Run("Ffgen.Extensions", func(t *testing.T) {
		s := newStranger(t)
		s.run(`cd work && dotnet new console && dotnet add package Ffgen.Extensions --source "$FFGEN/dist"`)
		s.write("work/Program.cs", `using Ffgen; using Microsoft.Extensions.DependencyInjection;
			var services = new ServiceCollection();
			services.AddListenHttpClient(options => options.Url = "http://127.0.0.1:1");
			Console.Write(services.BuildServiceProvider().GetRequiredService<IFlowFileSender>());`)
		s.prints("Ffgen.ListenHttpClient", "cd work && dotnet run")
	})
}
