use squad_sdk::paths::{is_test, words};

#[test]
fn words_are_found_in_every_case_style() {
    assert_eq!(words("src/JWTAuth_v2.ts"), ["src", "jwt", "auth", "v", "ts"]);
    assert_eq!(words("parseJWTs"), ["parse", "jwts"]);
    assert_eq!(words("CORS-policy"), ["cors", "policy"]);
    assert_eq!(words("éCole"), ["é", "cole"]);
}

#[test]
fn test_conventions_of_each_language() {
    let tests = "tests/cli.rs src/a/tests.rs test_cart.py shop/conftest.py cart.test.tsx \
        src/__tests__/a.js cart_test.go pkg/testdata/in.txt src/test/java/A.java CartTest.java \
        Shop.Tests/Cart.cs cart_spec.rb CartTest.php src/integrationTest/A.kt";
    for path in tests.split(' ') {
        assert!(is_test(path), "{path}");
    }
    for path in "src/latest/a.py contest.py Protest.java attest.go openapi.spec.yaml".split(' ') {
        assert!(!is_test(path), "{path}");
    }
}
