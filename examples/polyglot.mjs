// Filters JSON with jq, adds it up in SQLite, and checks the sum in Go. First: memsh plugin install go
import { Shell } from "memsh";
import { go } from "memsh/runtimes";

const orders = [
  { region: "north", cents: 2500, paid: true },
  { region: "south", cents: 3397, paid: true },
  { region: "south", cents: 999, paid: false },
  { region: "north", cents: 1500, paid: true },
];

const check = `package main

func main() {
	var orders []struct {
		Cents int
		Paid  bool
	}
	if err := json.NewDecoder(os.Stdin).Decode(&orders); err != nil {
		log.Fatal(err)
	}
	sum := 0
	for _, order := range orders {
		if order.Paid {
			sum += order.Cents
		}
	}
	if strconv.Itoa(sum) != os.Args[1] {
		log.Fatalf("SQLite has %s, but Go has %d", os.Args[1], sum)
	}
	fmt.Println("Go agrees:", sum, "cents")
}
`;

const sh = new Shell({ files: { "orders.json": JSON.stringify(orders), "check.go": check }, plugins: [go()] });
const { output, exitCode } = await sh.run(`
  set -e
  jq -r '.[] | select(.paid) | [.region, .cents] | @csv' orders.json > paid.csv
  sqlite3 sales.db 'CREATE TABLE paid (region TEXT, cents INTEGER)' '.import --csv paid.csv paid'
  sqlite3 -csv sales.db 'SELECT region, sum(cents) FROM paid GROUP BY region'
  go run check.go "$(sqlite3 sales.db 'SELECT sum(cents) FROM paid')" < orders.json
`);
process.stdout.write(output);
process.exitCode = exitCode;
