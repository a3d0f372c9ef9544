// Command bench times ah beside the tools that it replaces, as whole processes,
// on inputs made from the Go toolchain's source. It checks that both sides
// agree, and prints a Markdown table. ah must be on PATH: use make bench.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == weighVerb {
		weighChild(os.Args[2:])
		return
	}
	if len(os.Args) > 2 && os.Args[1] == replaceVerb {
		replaceChild(os.Args[2])
		return
	}
	only := flag.String("only", "", "run the races whose name matches this regular expression")
	budget := flag.Duration("time", 2*time.Second, "time to spend on each race, beyond the minimum of rounds")
	scratch := flag.String("dir", "", "make the inputs below this folder (default: the temporary folder)")
	keep := flag.Bool("keep", false, "keep the inputs, to profile with")
	flag.Parse()
	wanted := regexp.MustCompile(*only)

	lab := newLab(*scratch)
	if *keep {
		log.Println("inputs:", lab.dir)
	} else {
		defer lab.remove(lab.dir)
	}
	fmt.Println("| Work | ah | Peer | Ratio | Target | Memory |")
	fmt.Println("|---|---|---|---|---|---|")
	for _, e := range slices.Concat(trackingEntries(lab), rollbackEntries(lab), editingEntries(lab), historyEntries(lab), servingEntries(lab), monitorEntries(lab)) {
		if wanted.MatchString(e.name) {
			fmt.Println(e.run(lab, *budget))
		}
	}
}

// entry is a row of the table. Its inputs are made only if it is run.
type entry struct {
	name, peer string
	target     float64     // the ratio aimed at, if there is one
	prepare    func() race // nil for a row that only says what is missing
}

func (e entry) run(l *lab, budget time.Duration) string {
	if e.prepare == nil {
		return "| " + e.name + " | | | | | |"
	}
	defer func() {
		for _, clean := range l.afterRace {
			clean()
		}
		l.afterRace = nil
	}()
	return e.row(l.time(e.prepare(), budget))
}

func (e entry) row(r result) string {
	ratio := r.ah.Seconds() / r.peer.Seconds()
	target := ""
	if e.target > 0 {
		target = fmt.Sprint(e.target)
	}
	if e.target > 0 && ratio > e.target {
		target += ", missed"
	}
	return fmt.Sprintf("| %s%s | %s | %s, %s | %.3g | %s | %d / %d MB |",
		e.name, r.remark, brief(r.ah), e.peer, brief(r.peer), rounded(ratio), target, r.ahPeak>>20, r.peerPeak>>20)
}

func rounded(ratio float64) float64 {
	scale := 100.0
	if ratio < 0.1 {
		scale = 1000
	}
	return float64(int(ratio*scale+0.5)) / scale
}

func brief(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}
