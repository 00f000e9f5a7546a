package workbook.cluster.detector;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.kit.time.ManualClock;
import workbook.kit.time.MonotonicTime;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.9")
class PhiAccrualDetectorTest {
    private MonotonicTime now = MonotonicTime.START.plus(ofMinutes(1));

    @Nested
    @Step(number = 1, title = "Compute phi")
    class PhiFormula {
        @Test
        void matchesTheValuesInPekko_sTests() {
            Map<Integer, Double> published =
                    new TreeMap<>(Map.of(0, 0.0, 1000, 0.3, 1200, 1.6, 1400, 4.7, 1600, 10.8, 1700, 15.3));

            published.forEach((timeSinceHeartbeat, phi) -> assertThat(
                            PhiAccrualDetector.computePhi(timeSinceHeartbeat, 1000, 100))
                    .as("Pekko's value for timeSinceHeartbeat %d ms, mean 1000 and deviation 100", timeSinceHeartbeat)
                    .isCloseTo(phi, within(0.1)));
        }

        @Test
        void givesProbabilityOneHalfAtTheMean() {
            assertThat(PhiAccrualDetector.computePhi(7, 7, 2))
                    .as("-log10 of one half")
                    .isCloseTo(0.30103, within(1e-5));
        }

        @Test
        void isNeverNaNFarFromTheMean() {
            assertThat(PhiAccrualDetector.computePhi(0, 2500, 100))
                    .as("exp overflows here, and infinity over infinity is NaN, which is below no threshold")
                    .isCloseTo(0, within(1e-9));
            assertThat(PhiAccrualDetector.computePhi(1e9, 1000, 100) > 100)
                    .as("Phi must be large, and not NaN, for a very large timeSinceHeartbeat")
                    .isTrue();
        }

        @Test
        void increasesWithTimeSinceHeartbeat() {
            double previousPhi = 0;
            for (int timeSinceHeartbeat = 0; timeSinceHeartbeat <= 5000; timeSinceHeartbeat += 10) {
                double phi = PhiAccrualDetector.computePhi(timeSinceHeartbeat, 1000, 100);
                assertThat(phi >= previousPhi)
                        .as("Phi went from %s to %s at %d ms", previousPhi, phi, timeSinceHeartbeat)
                        .isTrue();
                previousPhi = phi;
            }
        }

        @Test
        void followsTheFormulaInAnyUnit() {
            double[][] phiByY = {
                {-5, 0.000000021769},
                {-3, 0.000535274549},
                {-0.5, 0.160143590604},
                {0.25, 0.396648176955},
                {3, 2.909475326485},
                {8, 21.241600212221},
                {20, 259.047972565652}
            };
            for (double deviation : new double[] {100, 0.37, 1e-7, 3e12}) {
                for (double[] expected : phiByY) {
                    assertThat(PhiAccrualDetector.computePhi((10 + expected[0]) * deviation, 10 * deviation, deviation))
                            .as("Phi for y = %s and deviation = %s", expected[0], deviation)
                            .isCloseTo(expected[1], within(1e-9));
                }
            }
        }

        @Test
        void isNeverNaNForADeviationOfZero() {
            assertThat(PhiAccrualDetector.computePhi(1000, 1000, 0))
                    .as("y is 0 at the mean, even for a deviation of 0, where 0 / 0 is NaN")
                    .isCloseTo(Math.log10(2), within(1e-9));
            assertThat(PhiAccrualDetector.computePhi(999, 1000, 0))
                    .as("Phi below the mean, for a deviation of 0")
                    .isCloseTo(0, within(1e-9));
            assertThat(PhiAccrualDetector.computePhi(1001, 1000, 0))
                    .as("Phi above the mean, for a deviation of 0")
                    .isEqualTo(Double.POSITIVE_INFINITY);
        }
    }

    @Nested
    @Step(number = 2, title = "Record heartbeat intervals")
    class IntervalHistory {
        @Test
        void suspectsNothingBeforeTheFirstHeartbeat() {
            assertThat(createDetector(5, 1, 0).computePhi(now))
                    .as("Phi is 0 before the first heartbeat")
                    .isZero();
        }

        @Test
        void startsFromTwoEstimatedIntervals() {
            PhiAccrualDetector detector = createDetector(5, 1, 0);
            sendHeartbeats(detector, 0);

            assertPhi(detector, 300, 200, 50, "The estimated initial intervals are 150 and 250 ms");
        }

        @Test
        void addsEachIntervalToTheHistory() {
            PhiAccrualDetector detector = createDetector(5, 1, 0);
            sendHeartbeats(detector, 0, 200);

            assertPhi(
                    detector,
                    300,
                    200,
                    Math.sqrt(5000 / 3.0),
                    "Use the population variance of 150, 250 and 200 (n = 3)");
        }

        @Test
        void keepsOnlyTheLatestSamples() {
            PhiAccrualDetector detector = createDetector(5, 1, 0);
            sendHeartbeats(detector, 0, 100, 200, 125, 340, 130);

            assertPhi(detector, 400, 179, Math.sqrt(7584), "Only the latest five intervals count");
        }

        @Test
        void appliesMinStdDeviationAsALowerBound() {
            PhiAccrualDetector detector = createDetector(2, 40, 0);
            sendHeartbeats(detector, 0, 200, 200);

            assertPhi(detector, 220, 200, 40, "Constant intervals have deviation 0, so minStdDeviation applies");
            assertPhi(detector, 280, 200, 40, "minStdDeviation is a lower bound, and is not added");
        }

        @Test
        void addsTheAcceptablePauseToTheMean() {
            PhiAccrualDetector detector = createDetector(5, 1, 1000);
            sendHeartbeats(detector, 0);

            assertPhi(detector, 1300, 1200, 50, "acceptablePause changes the mean, but not the deviation");
        }

        @Test
        void usesDurationsOfAnyMagnitudeWithoutRounding() {
            SeededValues.checkDurations("one unit", ofNanos(100_001), ofHours(1), unit -> {
                PhiAccrualDetector detector = new PhiAccrualDetector(
                        new PhiSettings(1000, 2, unit.multipliedBy(200), unit.multipliedBy(13), unit.multipliedBy(7)));
                MonotonicTime time = MonotonicTime.START;
                detector.recordHeartbeat(time);
                // Each row has an interval, and then the mean plus acceptablePause and the deviation, in units.
                for (int[] row : new int[][] {{110, 187, 70}, {200, 162, 45}, {202, 208, 13}}) {
                    time = time.plus(unit.multipliedBy(row[0]));
                    detector.recordHeartbeat(time);

                    assertThat(detector.computePhi(time.plus(unit.multipliedBy(231))))
                            .as(
                                    "Phi after 231 units, for a mean of %d units and a deviation of %d. Do not round",
                                    row[1], row[2])
                            .isCloseTo(PhiAccrualDetector.computePhi(231, row[1], row[2]), within(1e-6));
                }
            });
        }

        @Test
        void keepsExactlyMaxSampleSizeIntervals() {
            SeededValues.checkSizes("maxSampleSize", 2, 130, size -> {
                PhiAccrualDetector detector = createDetector(size, 5, 100);
                sendHeartbeats(detector, 0, 300);
                sendHeartbeats(
                        detector, IntStream.generate(() -> 200).limit(size - 1).toArray());
                assertPhi(
                        detector,
                        310,
                        300 + 100.0 / size,
                        100 * Math.sqrt(size - 1) / size,
                        "The interval of 300 ms is the oldest that is kept");

                sendHeartbeats(detector, 200);
                assertPhi(detector, 310, 300, 5, "The interval of 300 ms is evicted");
            });
        }

        @Test
        void recordsAnIntervalOfZero() {
            PhiAccrualDetector detector = createDetector(2, 1, 0);
            sendHeartbeats(detector, 0, 0);

            assertPhi(
                    detector,
                    300,
                    125,
                    125,
                    "Two heartbeats at the same time add an interval of 0 ms to that of 250 ms");
            assertPhi(detector, 0, 125, 125, "The formula applies at the time of a heartbeat too");
        }

        @Test
        void isNotModifiedByComputingPhi() {
            PhiAccrualDetector detector = createDetector(5, 1, 0);
            detector.computePhi(now);
            sendHeartbeats(detector, 70);
            assertPhi(detector, 100, 200, 50, "computePhi does not count as the first heartbeat");
            sendHeartbeats(detector, 200);

            assertPhi(
                    detector,
                    100,
                    200,
                    Math.sqrt(5000 / 3.0),
                    "Each call uses the current intervals: 150, 250 and 200");
        }

        @Test
        void keepsMoreThanAThousandIntervals() {
            PhiAccrualDetector detector = createDetector(1100, 1, 100);
            sendHeartbeats(detector, 0, 300);
            sendHeartbeats(detector, IntStream.generate(() -> 200).limit(1099).toArray());

            assertPhi(detector, 305, 300 + 100.0 / 1100, Math.sqrt(1099) / 11, "The interval of 300 ms is still kept");
        }

        @Test
        void usesMinStdDeviationForAnyConstantInterval() {
            SeededValues.checkDurations("the interval", ofMillis(1), ofMinutes(1), interval -> {
                PhiAccrualDetector detector =
                        new PhiAccrualDetector(new PhiSettings(1000, 3, interval, ofMillis(100), Duration.ZERO));
                for (int count = 0; count < 8; count++) {
                    now = now.plus(interval);
                    detector.recordHeartbeat(now);
                }

                assertThat(detector.computePhi(now.plus(interval).plus(ofMillis(100))))
                        .as(
                                "Phi at one minStdDeviation above the mean. A rounding error must not make the variance negative")
                        .isCloseTo(PhiAccrualDetector.computePhi(1, 0, 1), within(1e-6));
            });
        }

        /** Returns a detector with an expected interval of 200 ms and a threshold that these tests never reach. */
        private PhiAccrualDetector createDetector(int samples, int minStdDeviation, int pause) {
            return new PhiAccrualDetector(
                    new PhiSettings(1000, samples, ofMillis(200), ofMillis(minStdDeviation), ofMillis(pause)));
        }

        private void assertPhi(
                PhiAccrualDetector detector, int timeSinceHeartbeat, double mean, double deviation, String reason) {
            assertThat(detector.computePhi(now.plus(ofMillis(timeSinceHeartbeat))))
                    .as(reason)
                    .isCloseTo(PhiAccrualDetector.computePhi(timeSinceHeartbeat, mean, deviation), within(1e-6));
        }
    }

    @Nested
    @Step(number = 3, title = "Decide availability")
    class Availability {
        private final PhiAccrualDetector detector = new PhiAccrualDetector(PhiSettings.PEKKO_CLUSTER);

        @Test
        void suspectsARegularPeerBeforeTheFixedTimeout() {
            assertThat(detector.isAvailable(now))
                    .as("A peer is available before its first heartbeat")
                    .isTrue();
            sendRegularHeartbeats();

            assertThat(measureDetectionTime())
                    .as("The fixed timeout takes %s", ClusterTestData.WORKER_TIMEOUT)
                    .isEqualTo(ofMillis(4523));
        }

        @Test
        void suspectsAnIrregularPeerLater() {
            for (int round = 0; round < 50; round++) {
                sendHeartbeats(detector, 100, 1900);
            }

            assertThat(measureDetectionTime())
                    .as("The same mean, with nine times the deviation")
                    .isBetween(ofSeconds(8), ofSeconds(9));
        }

        @Test
        void suspectsAtTheThresholdItself() {
            double phiAtMean = PhiAccrualDetector.computePhi(1000, 1000, 250);
            PhiAccrualDetector sensitiveDetector =
                    new PhiAccrualDetector(new PhiSettings(phiAtMean, 10, ofSeconds(1), ofMillis(1), Duration.ZERO));
            sendHeartbeats(sensitiveDetector, 0);

            assertThat(sensitiveDetector.isAvailable(now.plus(ofMillis(999))))
                    .as("Phi is just below the threshold, so the peer is available")
                    .isTrue();
            assertThat(sensitiveDetector.isAvailable(now.plus(ofSeconds(1))))
                    .as("Phi equals the threshold")
                    .isFalse();
        }

        @Test
        void excludesAnOutageFromTheHistory() {
            sendRegularHeartbeats();
            sendHeartbeats(detector, 60_000);

            assertThat(detector.isAvailable(now))
                    .as("The peer is available again after a heartbeat")
                    .isTrue();
            assertThat(measureDetectionTime())
                    .as("Recording the interval of an outage delays the detection of the next one")
                    .isEqualTo(ofMillis(4523));
        }

        @Test
        void recordsAnIntervalOnlyIfPhiIsBelowAnyThreshold() {
            for (int limitMillis : List.of(900, 1150, 1777, 2900)) {
                double threshold = PhiAccrualDetector.computePhi(limitMillis + 0.5, 1000, 250);
                PhiSettings settings = new PhiSettings(threshold, 2, ofSeconds(1), ofMillis(1), Duration.ZERO);
                PhiAccrualDetector lateDetector = new PhiAccrualDetector(settings);
                sendHeartbeats(lateDetector, 0, limitMillis);
                assertThat(lateDetector.computePhi(now.plus(ofMillis(1300))))
                        .as("Phi was just below the threshold of %s, so the interval is recorded", threshold)
                        .isCloseTo(
                                PhiAccrualDetector.computePhi(
                                        1300,
                                        (1250 + limitMillis) / 2.0,
                                        Math.max(1, Math.abs(1250 - limitMillis) / 2.0)),
                                within(1e-6));

                PhiAccrualDetector outageDetector = new PhiAccrualDetector(settings);
                sendHeartbeats(outageDetector, 0);
                Cycles.checkCycles("outage", _ -> {
                    sendHeartbeats(outageDetector, limitMillis + 1);
                    assertThat(outageDetector.computePhi(now.plus(ofMillis(1300))))
                            .as("Phi was just above the threshold of %s, so no interval is added or evicted", threshold)
                            .isCloseTo(PhiAccrualDetector.computePhi(1300, 1000, 250), within(1e-6));
                });
            }
        }

        @Test
        void excludesAnIntervalAtTheThresholdAndRecordsTheNext() {
            double phiAtMean = PhiAccrualDetector.computePhi(1000, 1000, 250);
            PhiAccrualDetector sensitiveDetector =
                    new PhiAccrualDetector(new PhiSettings(phiAtMean, 2, ofSeconds(1), ofMillis(1), Duration.ZERO));
            sendHeartbeats(sensitiveDetector, 0, 1000, 450);

            assertThat(sensitiveDetector.computePhi(now.plus(ofSeconds(1))))
                    .as("At 1000 ms phi equals the threshold, which is an outage. The intervals are 1250 and 450 ms")
                    .isCloseTo(PhiAccrualDetector.computePhi(1000, 850, 400), within(1e-6));
        }

        @Test
        void agreesWithADetectorThatReceivesNoOutageInAnySequence() {
            CallSequence.checkRandomSequences(60, 30, calls -> {
                PhiAccrualDetector tested = createDetector(1.5);
                PhiAccrualDetector withoutOutages = createDetector(Double.MAX_VALUE);
                ManualClock clock = new ManualClock();
                ManualClock clockWithoutOutages = new ManualClock();
                tested.recordHeartbeat(clock.now());
                withoutOutages.recordHeartbeat(clockWithoutOutages.now());
                List<Duration> intervals = Stream.of(1000, 0, 400, 1700, 2100, 2600, 9000)
                        .map(Duration::ofMillis)
                        .toList();
                calls.addCommand(
                        "send a heartbeat after %s",
                        intervals, interval -> {
                            for (Duration elapsed : List.of(interval.dividedBy(2), interval)) {
                                MonotonicTime time = clock.now().plus(elapsed);
                                assertThat(tested.isAvailable(time))
                                        .as(
                                                "isAvailable after %s, which is whether phi is below the threshold of 1.5",
                                                elapsed)
                                        .isEqualTo(tested.computePhi(time) < 1.5);
                            }
                            clock.advanceBy(interval);
                            assertThat(Math.min(100, tested.computePhi(clock.now())))
                                    .as(
                                            "Phi, up to 100, depends only on the intervals that ended while the peer was available")
                                    .isCloseTo(
                                            Math.min(
                                                    100,
                                                    withoutOutages.computePhi(clockWithoutOutages
                                                            .now()
                                                            .plus(interval))),
                                            within(1e-6));
                            if (tested.isAvailable(clock.now())) {
                                clockWithoutOutages.advanceBy(interval);
                                withoutOutages.recordHeartbeat(clockWithoutOutages.now());
                            }
                            tested.recordHeartbeat(clock.now());
                        });
            });
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(PhiAccrualDetector.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidSystemClock();
        }

        private static PhiAccrualDetector createDetector(double threshold) {
            return new PhiAccrualDetector(new PhiSettings(threshold, 4, ofSeconds(1), ofMillis(200), ofMillis(500)));
        }

        private void sendRegularHeartbeats() {
            sendHeartbeats(detector, IntStream.generate(() -> 1000).limit(50).toArray());
        }

        /**
         * Returns the minimum time after the last heartbeat, in whole milliseconds, at which the peer is unavailable.
         */
        private Duration measureDetectionTime() {
            Duration timeSinceHeartbeat = Duration.ZERO;
            while (timeSinceHeartbeat.compareTo(ClusterTestData.WORKER_TIMEOUT) < 0
                    && detector.isAvailable(now.plus(timeSinceHeartbeat))) {
                timeSinceHeartbeat = timeSinceHeartbeat.plusMillis(1);
            }
            return timeSinceHeartbeat;
        }
    }

    /** Sends a heartbeat after each of {@code intervalsMillis}. */
    private void sendHeartbeats(PhiAccrualDetector detector, int... intervalsMillis) {
        for (int interval : intervalsMillis) {
            now = now.plus(ofMillis(interval));
            detector.recordHeartbeat(now);
        }
    }
}
