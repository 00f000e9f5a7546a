package workbook.sums;

import java.util.List;
import java.util.stream.Stream;

public final class Adder {
    public static final int ZERO = 0;

    public int add(int a, int b) {
        // @todo add 1 add the two
        // @say One operator will do.
        return a + b;
        // @end
    }

    public int sum(List<Integer> numbers) {
        // @todo sum 2 add them all
        return fold(numbers.stream());
        // @end
    }

    // @drop fold 2
    private int fold(Stream<Integer> numbers) {
        // @part start
        int start = ZERO;
        // @end
        return numbers.reduce(start, this::add);
    }
    // @end
}
