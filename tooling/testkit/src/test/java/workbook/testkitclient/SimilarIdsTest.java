package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import workbook.testkit.SimilarIds;

class SimilarIdsTest {
    private record Id(String name, int number) {}

    @Test
    void copiesNestedValues() {
        Id id = new Id("worker", 1);

        assertThat(SimilarIds.copyOf(id)).isEqualTo(id).isNotSameAs(id);
        assertThat(SimilarIds.copyOf(id).name()).isNotSameAs(id.name());
    }

    @Test
    void acceptsEquals() {
        checkComparison(String::equals);
    }

    @Test
    void catchesInexactComparisons() {
        assertThatThrownBy(() -> checkComparison((first, second) -> first.hashCode() == second.hashCode()))
                .hasMessageStartingWith("With the distinct ids id-Aa and id-BB, which have the same hash code:");
        assertThatThrownBy(() -> checkComparison(String::startsWith)).hasMessageContaining("common prefix");
        assertThatThrownBy(() -> checkComparison(String::equalsIgnoreCase)).hasMessageContaining("only in case");
    }

    @Test
    void catchesNumbersThatAreSortedAsText() {
        assertThatThrownBy(() -> SimilarIds.checkNumberPairs(
                        Integer::valueOf,
                        (first, second) -> assertThat(first.toString().compareTo(second.toString()) < 0)
                                .isEqualTo(first < second)))
                .hasMessageStartingWith("With the distinct ids 9 and 10");
    }

    @Test
    void findsAHashCollisionAmongCandidates() {
        List<Id> checked = new ArrayList<>();
        SimilarIds.checkHashCollision(
                List.of(new Id("Aa", 1), new Id("Aa", 1), new Id("C", 1), new Id("BB", 1)),
                (first, _) -> checked.add(first));

        assertThat(checked).containsExactly(new Id("Aa", 1), new Id("BB", 1));
    }

    private static void checkComparison(BiPredicate<String, String> isSameId) {
        SimilarIds.checkStringPairs(
                name -> name,
                (first, second) -> assertThat(isSameId.test(first, second)).isFalse());
    }
}
