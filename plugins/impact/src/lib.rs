use squad_sdk::ChangedFile;
use squad_sdk::reviewer::{Finding, Reviewer};
pub struct Impact;
impl Reviewer for Impact {
    fn review(_: ChangedFile, _: String) -> Result<Vec<Finding>, String> {
        Ok(Vec::new())
    }
}
squad_sdk::reviewer!(Impact);
