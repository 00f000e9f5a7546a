package workbook.dispatch.status;

import java.util.List;

/**
 * A status update from a running attempt.
 *
 * @param percent the attempt's progress; a newer value supersedes an older one
 * @param failedFetches the map tasks whose output it failed to fetch since its previous update; none may be lost
 */
public record AttemptStatus(String attempt, int percent, List<String> failedFetches) {
    public AttemptStatus {
        failedFetches = List.copyOf(failedFetches);
    }
}
