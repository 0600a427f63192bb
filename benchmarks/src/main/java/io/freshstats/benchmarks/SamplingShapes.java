package io.freshstats.benchmarks;

import io.freshstats.benchmarks.SamplingData.Shape;
import java.util.List;

/** The synthetic columns that the estimator was tuned on. */
final class SamplingShapes {
    static final List<Shape> BASIC = List.of(
            Shape.of("unique_sorted", "i"),
            Shape.of("unique_shuffled", "hash(i) // 2"),
            Shape.of("hundred_shuffled", "floor(u * 100)"),
            Shape.of("four_per_key_sorted", "i // 4 * 7"),
            Shape.of("four_per_key_shuffled", "floor(u * n / 4) * 7"),
            Shape.of("uniform_sparse", "floor(u * n / 10) * 1000"),
            Shape.of("one_per_block", "i // 2048 * 1000"),
            Shape.of("text_per_five_blocks", "'batch ' || (i // 10000)"),
            Shape.of("zipf_0_8_shuffled", zipf(0.8, 100_000)),
            Shape.of("zipf_1_1_shuffled", zipf(1.1, 1_000_000)),
            Shape.of("zipf_1_5_shuffled", zipf(1.5, 1_000_000)),
            Shape.sorted("zipf_0_8_sorted", zipf(0.8, 100_000)),
            Shape.sorted("zipf_1_1_sorted", zipf(1.1, 1_000_000)),
            Shape.sorted("zipf_1_5_sorted", zipf(1.5, 1_000_000)),
            Shape.of("key_in_ten_blocks", "floor((i + u * 20000) / 3) * 1000"),
            Shape.of("key_per_partition", "i // 8192 * 1000000 + floor(u * 2000)"),
            new Shape("sorted_per_partition", "floor(u * 200000) * 1000", 20_480),
            Shape.of("unique_and_pool", "if(v < 0.1, -i, floor(u * n / 20)) * 1000"),
            Shape.of("mostly_null", "if(v < 0.01, floor(u * 10000) * 1000, NULL)"),
            Shape.of("added_lately", "if(i > n * 0.97, floor(u * 20000) * 1000, NULL)"));

    /** Mixtures, drift, snapshots, bursts and unequal tenants. */
    static final List<Shape> HARD = List.of(
            Shape.of("product_of_two", "floor(u * 3000) * floor(v * 3000)"),
            Shape.of("sum_of_three", "floor((u + v + w) * 400000) * 1000"),
            Shape.of("weibull_amounts", "floor(pow(-ln(u), 2) * 50000) * 1000"),
            Shape.of("cauchy_offsets", "floor(tan(pi() * (u - 0.5)) * 5000)"),
            Shape.of("three_tiers", "floor(u * if(v < 0.5, 500, if(v < 0.8, 40000, 900000))) * 1000"),
            Shape.of("round_prices", "if(v < 0.7, floor(-ln(u) * 300) * 100, floor(-ln(u) * 30000))"),
            Shape.of("urls", "'/item/' || floor(pow(u, 4) * 80000) || if(v < 0.15, '?s=' || i, '')"),
            Shape.of("users_who_churn", "floor((i + ln(u) * 150000) / 12) * 1000"),
            Shape.of("users_with_long_tails", "floor((i - 500 / u) / 20) * 1000"),
            Shape.of("daily_rhythm_seconds", "to_timestamp(floor(i / 3 + 30000 * sin(i / 12000))) || ''"),
            Shape.of("merged_sorted_streams", "floor(u * 8) * 1e9 + floor(i / (8 + 300 * floor(u * 8)))"),
            Shape.of("weekday_catalogues", "i // 6000 % 7 * 1e9 + floor(u * u * 60000)"),
            Shape.of("loaded_twice", "hash(i % (n // 2) // 3) // 2"),
            Shape.of("tenants_of_all_sizes", "floor(1 / (1.002 - i / n)) * 1e9 + floor(u * v * 4000)"),
            Shape.of("retyped_midway", "if(i < n * 0.7, floor(u * 50), floor(u * 300000) * 1000)"),
            Shape.of("null_in_bursts", "if(hash(i // 15000) % 4 = 0, floor(u * 150000) * 1000, NULL)"),
            Shape.sorted("exponential_sorted", "hash(floor(-ln(u) * 3000)) // 2"),
            new Shape("sorted_text_in_runs", "'k' || floor(u * v * 500000)", 100_000),
            Shape.of("session_ids", "hash((i + floor(-ln(u) * 3000)::bigint) // 3000 * 400 + floor(v * 400)) // 2"),
            Shape.of("daily_active_users", "hash(floor(pow(u, 3) * 400000) + i // 75000 * 2000) // 2"),
            Shape.of("growing_user_base", "hash(floor(u * u * (20000 + i / 5))) // 2"),
            Shape.of("recent_orders_updated", "hash(floor(i / 4 + ln(u) * 4000)) // 2"),
            Shape.of("thirty_snapshots", "hash(i % 75000) // 2"),
            Shape.of("five_snapshots", "hash(i % 450000) // 2"),
            Shape.of("growing_snapshots", "hash(i - floor(sqrt(i / 5000)) ** 2 * 5000) // 2"),
            Shape.of("snapshots_that_change", "hash(i % 110000, (i // 110000 + i % 110000) // 7) // 2"),
            Shape.of("retried_events", "hash(if(v < 0.1, i - floor(u * 5000), i)::bigint) // 2"),
            Shape.of("event_seconds", "'t' || (1700000000 + floor(i / 2.5 + ln(u) * 20))"),
            Shape.of("late_event_seconds", "'t' || (1700000000 + floor(i / 2.5 - if(v < 0.05, 600 / u, 0)))"),
            Shape.of("event_minutes", "'m' || (i // 52 + floor(u * 3)::bigint)"),
            Shape.of("lognormal_cents", "exp(8 + 1.5 * sqrt(-2 * ln(u)) * cos(2 * pi() * v))"),
            Shape.of("normal_readings", "(3000 * sqrt(-2 * ln(u)) * cos(2 * pi() * v))::bigint * 7"),
            Shape.of(
                    "drifting_readings",
                    "(200 * sqrt(-2 * ln(u)) * cos(2 * pi() * v) + 9000 * sin(i / 90000))::bigint * 7"),
            Shape.of("latency_millis", "floor(20 / pow(u, 0.7))"),
            Shape.of("user_agents", "'agent ' || floor(pow(u, -1.6)) || '/' || i // 400000"),
            Shape.of("search_terms", "'q' || hash(floor(pow(u, -6)))"),
            Shape.of("campaigns", "hash(i // 20000 * 5 + floor(-ln(u) * 40)) // 2"),
            Shape.of("devices_in_turn", "hash(i % 30000) // 2"),
            new Shape("users_sorted_by_day", "hash(floor(u * u * 500000)) // 2", 75_000),
            new Shape("items_sorted_by_day", "floor(pow(u, 3) * 60000) * 13", 75_000),
            new Shape("users_sorted_by_file", "floor(u * u * 800000) * 13", 20_480),
            new Shape("users_sorted_by_month", "hash(floor(u * 900000)) // 2", 560_000),
            Shape.of("hashed_tenants", "hash(floor(1 / (1.01 - i / n)), floor(u * v * 4000)) // 2"),
            Shape.of("countries_apart", "hash(floor(pow(i / n, 3) * 60), floor(u * u * 30000)) // 2"),
            Shape.of("bursts_of_a_user", "hash(floor(pow(hash(i // 25) / 2e19, 2) * 200000)) // 2"),
            Shape.of("long_bursts", "hash(hash(i // 3000) % 600) // 2"),
            Shape.of("one_default_value", "if(v < 0.9, 0, floor(u * 500000) * 7)"),
            Shape.of("rare_error_texts", "if(v < 0.002, 'e' || floor(pow(u, -2)), NULL)"),
            Shape.of("few_with_strays", "if(v < 0.0002, i * 7, floor(u * 300))"),
            Shape.of("seasonal_items", "hash(floor(pow(u, 2) * 30000) + floor(20000 * sin(i / 300000))) // 2"),
            Shape.of("bot_attack", "hash(if(abs(i / n - 0.4) < 0.02, i, floor(u * u * 100000))) // 2"),
            Shape.of("two_per_key_apart", "hash(hash(i) % (n // 2)) // 2"),
            Shape.of("order_then_return", "hash(if(v < 0.3, i - 200000 * u, i)::bigint // 3) // 2"),
            Shape.of("hourly_files", "'f' || hash(floor(i / 3000 + 0.4 * sin(i / 11000)))"),
            Shape.of("trending_topics", "hash(i // 9000 - floor(pow(u, -1.2)), floor(pow(v, -1.5))) // 2"),
            Shape.of("subnets", "floor(pow(u, 3) * 20000) * 256 + floor(v * v * 256)"),
            Shape.of("long_runs_of_all_sizes", "hash(floor(i / 400 + 60 * sin(i / 24500))) // 2"),
            Shape.of("day_loaded_again", "hash(if(i > n * 0.8, i - n // 2, i) // 2) // 2"));

    private SamplingShapes() {}

    /** Ranks by the inverse of a continuous power law, spread out so that their range says nothing of their number. */
    private static String zipf(double exponent, int ranks) {
        return "floor(pow(1 + u * (pow(%s, 1 - %s) - 1), 1 / (1 - %2$s))) * 1000".formatted(ranks, exponent);
    }
}
