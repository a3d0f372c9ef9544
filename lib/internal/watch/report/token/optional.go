package token

import "slices"

// binding is how tightly an operator holds its operands. Only what all the
// languages agree on is ranked.
type binding int

const (
	statement binding = iota
	item              // of a list
	unranked
	either
	both
	comparison
	sum
	product
	operand
)

func bindingOf(operator []byte) binding {
	switch string(operator) {
	case "", ";", "=", "+=", "-=", "return", "import", "with":
		return statement
	case ",", ":", "=>", "assert":
		return item
	case "||", "or":
		return either
	case "&&", "and":
		return both
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "is":
		return comparison
	case "+", "-":
		return sum
	case "*", "/", "%":
		return product
	}
	return operand
}

// startsExpression tells a keyword from a name that could be called or divided.
func startsExpression(word []byte) bool {
	switch string(word) {
	case "return", "case", "in", "is", "not", "and", "or", "if", "elif", "else", "while", "for", "assert", "yield", "await", "typeof":
		return true
	}
	return false
}

// group is what is known of an open bracket.
type group struct {
	open, before int // the bracket, and the code before it
	commas       int
	loosest      binding // of the operators directly inside
}

// dropOptionalMarks drops the commas, parentheses and semicolons that change nothing.
func (s *scanner) dropOptionalMarks() {
	// A Break at either end spares every look at a neighbour its bounds check.
	s.Tokens = slices.Insert(append(s.Tokens, Token{Kind: Break}), 0, Token{Kind: Break})
	groups, previous, condition := []group{{}}, 0, -1
	for i := 1; i < len(s.Tokens)-1; i++ {
		if s.Tokens[i].Kind == Comment {
			continue
		}
		inner := &groups[len(groups)-1]
		switch c := s.mark(i); {
		case isOpener(c):
			groups = append(groups, group{open: i, before: previous, loosest: operand})
		case isCloser(c) && len(groups) > 1:
			if s.closeGroup(inner, previous, i); s.isCondition(inner.before) {
				condition = i
			}
			groups = groups[:len(groups)-1]
		case c == ';' && s.has(looseSemicolons):
			// One may be a loop's, an empty body, or all that keeps the next line from being a call.
			if s.mark(inner.open) != '(' && previous != condition && !oneOf(s.mark(s.nextCode(i)), "([") {
				s.Tokens[i].Kind = dropped
			}
		case c == '|' && s.has(looseSemicolons) && s.opensUnion(previous, i):
			s.Tokens[i].Kind = dropped
		case c == ',' && oneOf(s.mark(s.nextCode(i)), ")]}"):
		case c == ',':
			inner.commas++
			inner.loosest = min(inner.loosest, item)
		case s.mark(inner.open) == '(': // no other bracket can be optional
			inner.loosest = min(inner.loosest, s.bindingInside(previous, i))
		}
		previous = i
	}
	s.Tokens = slices.DeleteFunc(s.Tokens[1:len(s.Tokens)-1], func(t Token) bool { return t.Kind == dropped })
}

// mark is the first byte of token i, if that is a Mark.
func (s *scanner) mark(i int) byte {
	if s.Tokens[i].Kind != Mark {
		return 0
	}
	return s.source[s.Tokens[i].Start]
}

func (s *scanner) nextCode(i int) int {
	for i++; s.Tokens[i].Kind == Comment; {
		i++
	}
	return i
}

// opensUnion reports whether token i is the optional bar before the first type of a union.
func (s *scanner) opensUnion(previous, i int) bool {
	before := string(s.text(s.Tokens[previous]))
	return len(s.text(s.Tokens[i])) == 1 && slices.Contains([]string{"=", ":", "=>", ",", "(", "<", "is", "as", "extends"}, before)
}

func (s *scanner) isCondition(keyword int) bool {
	switch string(s.text(s.Tokens[keyword])) {
	case "if", "elif", "while", "for":
		return true
	}
	return false
}

// isName reports whether token i is a word that could be called or divided.
func (s *scanner) isName(i int) bool {
	return s.Tokens[i].Kind == Word && !startsExpression(s.text(s.Tokens[i]))
}

func (s *scanner) bindingInside(previous, i int) binding {
	t := s.Tokens[i]
	if t.Kind != Word && t.Kind != Mark || s.mark(i) == '.' {
		return operand
	}
	switch b := bindingOf(s.text(t)); {
	case b > unranked && b < operand:
		return b
	case t.Kind == Mark || startsExpression(s.text(t)) || s.isName(previous):
		return unranked
	}
	return operand
}

func (s *scanner) closeGroup(g *group, last, end int) {
	if s.mark(last) == ',' && s.commaIsOptional(g, last) {
		s.Tokens[last].Kind = dropped
	} else if s.mark(last) == ',' {
		g.loosest = item
	}
	if s.mark(g.open) != '(' {
		return
	}
	if s.mark(g.open+1) == '{' {
		g.loosest = item // without them, an object could be a block
	}
	left, right := s.bindingLeft(g.before), s.bindingRight(end)
	leftAssociates := g.loosest == right && (right == sum || right == product)
	overridden := func(outer binding) bool { return unranked < g.loosest && g.loosest < outer && outer < operand }
	isCall := left == operand && s.Tokens[g.before].End == s.Tokens[g.open].Start
	if last == g.open || isCall || overridden(left) || overridden(right) {
		s.Tokens[g.open].Needed = true
	} else if g.loosest > left && (g.loosest > right || leftAssociates) {
		s.Tokens[g.open].Kind, s.Tokens[end].Kind = dropped, dropped
	}
}

// commaIsOptional is false for the comma that makes a tuple of one item, or a hole in an array.
func (s *scanner) commaIsOptional(g *group, comma int) bool {
	follows := s.isName(g.before) || oneOf(s.mark(g.before), ")]>!")
	switch {
	case comma == g.open+1 || s.mark(comma-1) == ',':
		return false
	case g.commas > 0 || s.has(looseSemicolons):
		return true
	case s.mark(g.open) == '(':
		return follows
	}
	return s.mark(g.open) == '{' || !follows
}

func (s *scanner) bindingLeft(i int) binding {
	switch t := s.Tokens[i]; {
	case oneOf(s.mark(i), "([{?") || s.isCondition(i) && s.has(bareConditions):
		return item
	case t.Kind == Quote || t.Kind == Literal:
		return operand
	case string(s.text(t)) == "async" || string(s.text(t)) == "else":
		return item
	}
	return bindingOf(s.text(s.Tokens[i]))
}

func (s *scanner) bindingRight(end int) binding {
	i := s.nextCode(end)
	switch t := s.Tokens[i]; {
	case oneOf(s.mark(i), ")]}") || s.mark(i) == '{' && s.has(bareConditions):
		return item
	case t.Kind == Quote || t.Kind == Literal:
		return operand
	case s.mark(i) == '?' && s.mark(i+1) != '.': // a conditional
		return unranked
	case t.Kind == Word && s.has(logicalLines) && bindingOf(s.text(t)) == operand: // a keyword, as in Python's conditional
		return unranked
	case t.Kind == Word && t.Line > s.Tokens[end].Line && s.has(looseSemicolons):
		return statement
	}
	return bindingOf(s.text(s.Tokens[i]))
}
