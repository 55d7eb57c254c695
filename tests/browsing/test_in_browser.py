def test_a_concept_is_picked_from_the_search_and_cleared_again(server, visit):
    sessions = server.add_cast("""
        round = cast.open_round()
        for user in (cast.alice, cast.bob):
            cast.label(round, user, "胃癌", "C4")
            cast.submit(round, user)
    """)
    server.start()
    page = visit(server.url + "/p/study/find/", session=sessions["ada"])
    concept, found = page.locator("#concept"), page.locator(".found mark")
    concept.fill("いがん")
    with page.expect_navigation():
        concept.press("Enter")
    assert (concept.input_value(), found.all_inner_texts()) == ("C4", ["胃癌"])
    concept.fill("")
    with page.expect_navigation():
        concept.press("Enter")
    assert found.count() == 5
