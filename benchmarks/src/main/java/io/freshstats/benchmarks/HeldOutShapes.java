package io.freshstats.benchmarks;

import io.freshstats.benchmarks.SamplingData.Shape;
import java.util.List;

/**
 * Columns of typical fact, log and snapshot tables. A model wrote them without sight of the estimator, which was fixed
 * before it met them. Whoever tunes it on one of these moves that one to {@link SamplingShapes}.
 */
final class HeldOutShapes {
    static final List<Shape> ALL = List.of(
            Shape.of("click_event_uuid", "md5('e' || CASE WHEN u < 0.01 THEN i - floor(v * 300)::bigint ELSE i END)"),
            Shape.of("click_session_id", "md5('s' || floor(i / 12 + 400 * ln(u) * v)::bigint)"),
            Shape.of(
                    "click_member_id",
                    "CASE WHEN hash(floor(i / 12 + 150 * ln(u))) % 100 >= 40"
                            + " THEN 400000 * pow(hash(floor(i / 12 + 150 * ln(u)), 1) / 2 ** 64, 3) END"),
            Shape.of(
                    "click_page_url",
                    "'https://shop.example.com/p/' || floor(pow(300000, u))::bigint"
                            + " || CASE WHEN v < 0.06 THEN '?gclid=' || hash(i) ELSE '' END"),
            Shape.of(
                    "click_user_agent",
                    "'Mozilla/5.0 (build ' || floor(pow(1 - 0.97 * u, -2.9))::bigint"
                            + " || ') Chrome/' || (120 + floor(3 * i / n + 0.6 * ln(v))::bigint)"),
            Shape.of(
                    "click_referrer_host",
                    "CASE WHEN v < 0.55 THEN 'www.site' || floor(pow(u, -1.5))::hugeint || '.com' END"),
            Shape.of("click_event_second", "1700000000 + i / 9 + 9000 * sin(i / 123759) + 3 * ln(u)"),
            Shape.of(
                    "search_query_text",
                    "'query ' || hash(floor(pow(1 + 4.5 * u, 10)), CASE WHEN v < 0.05 THEN i // 75000 ELSE -1 END)"),
            Shape.of(
                    "access_log_client_ip",
                    "'ip-' || hash(CASE WHEN u < 0.15 THEN floor(pow(500, v))"
                            + " ELSE 1000 + hash(floor(i / 25 + 30 * ln(v))) % 250000 END) % 4294967296"),
            Shape.of(
                    "access_log_response_bytes",
                    "CASE WHEN w < 0.2 THEN 0 ELSE exp(8.5 + 1.6 * sqrt(-2 * ln(u)) * sin(2 * pi() * v)) END"),
            Shape.of(
                    "api_latency_ms",
                    "exp(4 + sqrt(-2 * ln(u)) * sin(2 * pi() * v)) * CASE WHEN hash(i // 9000) % 60"
                            + " = 0 THEN 8 ELSE 1 END"),
            Shape.of(
                    "app_log_pod_name",
                    "'api-' || hash(hash(i // 350) % 400, (i + hash(hash(i // 350) % 400) % 300000) // 300000)"),
            Shape.of(
                    "app_log_error_message",
                    "CASE WHEN u < CASE WHEN hash(i // 5000) % 40 = 0 THEN 0.4 ELSE 0.02 END THEN 'error '"
                            + " || floor(pow(300, v))::bigint || CASE WHEN w < 0.25 THEN ' for request ' || i ELSE '' END END"),
            Shape.of(
                    "order_line_order_id",
                    "50000000 + i // 12 * 12 + floor(pow(i % 12 / 12, 0.5 + hash(i // 12) % 5 / 2) * 5)"),
            Shape.of(
                    "order_customer_id",
                    "floor((300000 + 500000 * i / n) * CASE WHEN v < 0.2 THEN 1 - 0.01 * u ELSE pow(u, 1.6) END)"),
            new Shape("order_line_sku", "'SKU-' || (floor(40 * pow(3000, u))::bigint * 7919 % 1000003)", 75000),
            Shape.of(
                    "order_unit_price_cents",
                    "100 * floor(exp(1 + 6 * pow(hash(floor(20 * pow(2500, u))) / 2 ** 64, 2))) * (1"
                            + " - 0.05 * floor(pow(v, 6) * 8)) - 1"),
            Shape.of(
                    "order_ship_postcode",
                    "printf('%05d', floor(41000 * pow(1 - pow(u, 0.3), 1.2))::bigint * 37 % 100000)"),
            Shape.of(
                    "order_promo_code",
                    "CASE WHEN u < 0.1 THEN 'SALE' || (i // 40000 * 5 + floor(pow(40, v))::bigint)"
                            + " WHEN u < 0.115 THEN 'GIFT' || hash(i) % 10000000000 END"),
            Shape.of(
                    "order_delivery_day",
                    "CASE WHEN w > 0.04 THEN 18900 + 1095 * pow(i / n, 0.7) + 1 - 2 * ln(u * v) END"),
            Shape.of(
                    "payment_amount_cents",
                    "CASE WHEN w < 0.25 THEN 500 * floor(pow(100, u))"
                            + " ELSE exp(8 + 1.2 * sqrt(-2 * ln(u)) * sin(2 * pi() * v)) END"),
            Shape.of("payment_merchant_id", "hash(floor(3 * pow(50000, u))) // 2"),
            new Shape(
                    "ledger_account_id",
                    "10000000 + CASE WHEN v < 0.08 THEN floor(pow(50, u)) ELSE 100 + floor(350000 * u * u) END",
                    112640),
            Shape.of("payment_refunded_txn_id", "CASE WHEN u < 0.025 THEN 900000000 + i + 150000 * ln(v) END"),
            Shape.of(
                    "payment_settlement_batch_id",
                    "floor(i / 25000 + CASE WHEN w < 0.02 THEN -3 * v ELSE 0 END) * 1000 + floor(pow(60, u))"),
            Shape.of("telemetry_device_id", "hash(floor(hash(i // 60) / 2 ** 64 * (9000 + 3000 * i / n))) // 2"),
            Shape.of(
                    "telemetry_temperature_centi",
                    "1800 + 500 * sin(i / 12000) + 400 * sin(i / 400000) + 250 * sqrt(-2 * ln(u)) * sin(2 * pi() * v)"),
            Shape.of(
                    "meter_cumulative_wh",
                    "hash(i // 1440) % 40000000 + floor(i % 1440 * pow(hash(i // 1440, 1) % 1000 / 1000, 3) * 20)"),
            Shape.of(
                    "metric_scrape_time",
                    "1700000000 + 60 * floor(i / 1700 - CASE WHEN u < 0.01 THEN 10 * v ELSE 0 END)"),
            Shape.of(
                    "ride_pickup_cell",
                    "floor(5000 + 14 * ln(u / (1 - u))) * 10000 + floor(5000 + 10 * ln(v / (1 - v)))"),
            Shape.of(
                    "cdc_primary_key",
                    "CASE WHEN u < 0.3 THEN 3000000 + i * 0.3 WHEN u < 0.9 THEN 3000000 + i * 0.3 +"
                            + " 6000 * ln(v) ELSE v * 3000000 END"),
            Shape.of(
                    "cdc_transaction_id",
                    "7000000 + CASE WHEN hash(i // 6000) % 12 = 0 THEN i // 6000 * 6000 ELSE i - i %"
                            + " (1 + hash(i // 60) % 6) END"),
            Shape.of("cdc_commit_micros", "1700000000000000 + i // 2 * 40000 + hash(i // 2) % 40000"),
            Shape.of(
                    "snapshot_account_id",
                    "100000 + floor(sqrt(4900000000 + 1000 * i) % 500 * sqrt(4900000000 + 1000 * i) / 500)"),
            Shape.of(
                    "snapshot_customer_email",
                    "'user' || hash(i % 160915, (i // 160915 + hash(i % 160915) % 900) // 900) || '@example.com'"),
            Shape.of(
                    "snapshot_balance_cents",
                    "CASE WHEN hash(i % 75094) % 100 < 22 THEN 0 ELSE exp(5 + 11 * (hash(i % 75094,"
                            + " (i // 75094 + hash(i % 75094, 1) % 30) // (1 + hash(i % 75094, 2) % 40)) / 2 ** 64)) END"),
            Shape.of("inventory_on_hand_qty", "floor(exp(7 * pow(hash(i % 45056) / 2 ** 64, 3)) * -ln(u))"),
            Shape.of("ad_creative_id", "200000 + floor(i / n * 60) * 150 - floor(20 * pow(200, u))"),
            Shape.of(
                    "ad_device_id",
                    "CASE WHEN v < 0.28 THEN '00000000-0000-0000-0000-000000000000' ELSE md5('d' ||"
                            + " floor(3000000 * pow(u, 3))) END"),
            Shape.sorted("saas_event_tenant_id", "floor(10 * pow(1 - 0.99 * u, -1.7)) * 7919 % 100003"));

    private HeldOutShapes() {}
}
