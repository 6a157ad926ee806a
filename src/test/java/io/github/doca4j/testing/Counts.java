package io.github.doca4j.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.WorkStatistics;
import java.util.List;

/** Checks the figures that all snapshots share. */
public final class Counts {
    private Counts() {}

    public static void assertCounts(WorkStatistics now, long accepted, long finished, long failed, long waitsForRoom) {
        assertThat(List.of(now.accepted(), now.finished(), now.failed(), now.waitsForRoom()))
                .as("%s", now)
                .containsExactly(accepted, finished, failed, waitsForRoom);
    }
}
