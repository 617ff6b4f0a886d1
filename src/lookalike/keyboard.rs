//! Which keys a finger slips onto.

const LAYOUTS: [[&str; 4]; 3] = [
    ["1234567890-", "qwertyuiop", "asdfghjkl", "zxcvbnm"],
    ["1234567890", "qwertzuiop", "asdfghjkl", "yxcvbnm"],
    ["1234567890", "azertyuiop", "qsdfghjklm", "wxcvbn"],
];

/// The keys that touch `key` on QWERTY, then those that do only on QWERTZ or AZERTY.
pub fn neighbours(key: char) -> Vec<char> {
    let mut found = Vec::new();
    for rows in LAYOUTS {
        let Some((row, column)) = rows
            .iter()
            .enumerate()
            .find_map(|(row, keys)| Some((row, keys.find(key)?)))
        else {
            continue;
        };
        // Each row starts a little to the right of the one above.
        for (down, right) in [(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)] {
            let near = || {
                rows.get(row.checked_add_signed(down)?)?
                    .chars()
                    .nth(column.checked_add_signed(right)?)
            };
            found.extend(near().filter(|near| !found.contains(near)));
        }
    }
    found
}
