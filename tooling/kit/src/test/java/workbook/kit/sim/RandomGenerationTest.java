package workbook.kit.sim;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RandomGenerationTest {
    private final SeededRandom random = new SeededRandom(0);

    @Test
    void matchesSplitMix64ReferenceValues() {
        assertThat(List.of(random.nextLong(), random.nextLong()))
                .containsExactly(0xe220a8397b1dcdafL, 0x6e789e6aa1b965f4L);
    }

    @Test
    void generatesBoundedValuesAcrossEntireRange() {
        assertThat(IntStream.range(0, 200).map(i -> random.nextInt(-2, 3))).containsOnly(-2, -1, 0, 1, 2);
        assertThat(LongStream.range(0, 200).map(i -> random.nextLong(-5, Long.MAX_VALUE)))
                .allMatch(n -> n >= -5)
                .anyMatch(n -> n > Long.MAX_VALUE / 2);
        assertThat(DoubleStream.generate(() -> random.nextDouble(1, 2)).limit(200))
                .allMatch(x -> x >= 1 && x < 2);
        assertThatIllegalArgumentException().isThrownBy(() -> random.nextInt(0));
        assertThatIllegalArgumentException().isThrownBy(() -> random.nextDouble(Double.NaN));
    }

    @Test
    void nextGaussianHasRequestedMeanAndVariance() {
        DoubleSummaryStatistics squares = DoubleStream.generate(() -> random.nextGaussian(10, 2))
                .limit(10_000)
                .map(x -> (x - 10) * (x - 10))
                .summaryStatistics();
        assertThat(squares.getAverage()).isCloseTo(4, within(0.2));
    }

    @Test
    void generateFaultsRespectsFaultProfile() {
        FaultProfile profile = FaultProfile.ofWindow(ofSeconds(60))
                .withMaxFaults(3)
                .withMaxDuration(ofSeconds(7))
                .withFaults(Set.of(Fault.Kind.CRASH), List.of("a", "b"))
                .withFaults(Set.of(Fault.Kind.LOSS), List.of("c"))
                .withPermanentCrashes(List.of("b"));
        List<List<Fault>> faultSchedules = IntStream.range(0, 300)
                .mapToObj(i -> profile.generateFaults(random, List.of("a", "b", "c")))
                .toList();
        List<Fault> faults = faultSchedules.stream().flatMap(List::stream).toList();

        assertThat(faultSchedules).map(List::size).containsOnly(1, 2, 3);
        assertThat(faults).map(Fault::delay).allMatch(delay -> delay.compareTo(ofSeconds(60)) <= 0);
        assertThat(faults).filteredOn(Fault::isPermanent).map(Fault::node).containsOnly("b");
        assertThat(faults)
                .allMatch(fault -> fault.isPermanent() || fault.duration().compareTo(ofSeconds(7)) <= 0);
        assertThat(faults)
                .map(fault -> fault.kind() + " " + fault.node() + fault.peer())
                .containsOnly("CRASH a*", "CRASH b*", "LOSS c*", "LOSS *c", "LOSS ca", "LOSS ac", "LOSS cb", "LOSS bc");
    }
}
