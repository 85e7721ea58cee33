all: sums digits

sums: sums.o table.o

digits: digits.o parser.o
	$(CXX) $(LDFLAGS) $^ -o $@
