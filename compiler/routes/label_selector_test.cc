#include <catch2/catch.hpp>

#include "compiler/routes/label_selector.h"

namespace minke::routes {
namespace {

bool selects(std::string_view text) {
  manifest::Object object;
  object.labels = {{{"app"}, {"web"}}, {{"example.com/rank"}, {"10"}}, {{"empty"}, {""}}};
  const auto selector = LabelSelector::parse(text);
  REQUIRE(selector);
  return selector->matches(object);
}

TEST_CASE("selectors mean what they mean to kubectl") {
  for (const char* text :
       {"", "app", "!tier", "app=web", "app == web", "app!=db", "tier!=db", "empty=", "empty in ()",
        "app in (db, web)", "app notin(db)", "tier notin (db)", "example.com/rank>9",
        "example.com/rank < 11", " app in (a,web) , !tier,empty "}) {
    INFO(text);
    CHECK(selects(text));
  }
  for (const char* text :
       {"tier", "!app", "app=db", "app!=web", "tier=", "app in (db)", "app notin (web)", "app>1",
        "tier<1", "example.com/rank>10", "app=web,tier"}) {
    INFO(text);
    CHECK_FALSE(selects(text));
  }
}

TEST_CASE("a broken selector is refused") {
  for (const char* text : {",", "app,", "=web", "app in web", "app in (web", "app is web",
                           "!app=web", "app=a b", "app>x", "a/b/c", "app=*", "app=web)", "-app"}) {
    INFO(text);
    CHECK_FALSE(LabelSelector::parse(text));
  }
}

}  // namespace
}  // namespace minke::routes
